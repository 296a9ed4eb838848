#pragma once

// What passes from the vertex or geometry shader to the rasteriser.

#include "pipeline/link.hpp"
#include "pipeline/slots.hpp"

namespace tondo::gl {

/// Where its corners' words start. The third corner gives flat values, so a line or a point repeats its last there.
struct PrimitiveRecord {
    std::array<std::int32_t, 3> corners;
    std::int32_t id;  ///< `gl_PrimitiveID`
};

struct PrimitiveList {
    /// A gather reads four words where it may need one.
    static constexpr std::size_t padding = 4;

    int corners = 3;
    Buffer<float> vertices;  ///< Each as its `Link` says.
    Buffer<PrimitiveRecord> records;
};

/// A covered pixel remembers its primitive, and which side of it is seen, as an element. None is 0.
TONDO_KERNEL Ints element_of(Ints primitive, Mask is_back) {
    return (primitive + 1) << 1 | select(is_back, Ints(1), Ints(0));
}
TONDO_KERNEL Ints primitive_of(Ints element) { return (element >> 1) - 1; }
template <class Int>
TONDO_KERNEL auto is_back_face(Int element) {
    return (element & 1) == 1;
}

/// One primitive a lane.
template <Lanes Hint = Lanes::scattered>
class PrimitiveLanes {
public:
    TONDO_KERNEL PrimitiveLanes(const PrimitiveList& list, Ints primitive)
        : PrimitiveLanes(list, Gather<Ints, Hint>(primitive << 2).ints(list.records.data())) {}

    TONDO_KERNEL Ints id() const { return id_; }
    /// Four words of a corner, from `first` on.
    TONDO_KERNEL Vec4<Floats> words(int corner, int first) const { return corners_[corner].floats(vertices_ + first); }

private:
    using Corner = Gather<Ints, Hint>;

    TONDO_KERNEL PrimitiveLanes(const PrimitiveList& list, const Vec4<Ints>& record)
        : vertices_(list.vertices.data()),
          corners_{Corner(record.x), Corner(record.y), Corner(record.z)},
          id_(record.w) {}

    const float* vertices_;
    std::array<Corner, 3> corners_;
    Ints id_;
};

/// The same, where all lanes have one primitive.
class SharedPrimitive {
public:
    TONDO_KERNEL SharedPrimitive(const PrimitiveList& list, Ints primitive)
        : vertices_(list.vertices.data()), record_(list.records[first_lane(primitive)]) {}

    TONDO_KERNEL Ints id() const { return record_.id; }
    TONDO_KERNEL Vec4<Floats> words(int corner, int first) const {
        const float* const word = vertices_ + record_.corners[corner] + first;
        return {word[0], word[1], word[2], word[3]};
    }

private:
    const float* vertices_;
    PrimitiveRecord record_;
};

/// Stores one lane of a kernel's outputs as a vertex.
TONDO_KERNEL void store_vertex(const Link& link, const VectorSlots& outputs, int lane, float* vertex) {
    for (const Link::Word& word : link.words)
        *vertex++ = word.output_slot == none ? 0 : outputs.at(word.output_slot)[lane];
}

}  // namespace tondo::gl
