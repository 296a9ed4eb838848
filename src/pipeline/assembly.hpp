#pragma once

// Which vertices a draw takes, and how they join into primitives.

#include "pipeline/primitives.hpp"
#include "tondo/pipeline.hpp"

namespace tondo::gl {

/// In bytes.
std::size_t size_of(NumberType type);

/// Some of a draw's instances. Each has a copy of all vertices from the lowest index to the highest.
struct InstanceRange {
    int first = 0;
    int count = 0;
};

class Assembly {
public:
    static constexpr int max_corners = 6;

    /// `vertex_limit` is how many vertices the attributes hold, if there are any. Throws `Error` if the draw reaches
    /// beyond them, or beyond its indices.
    Assembly(const VertexArray& array, const Draw& draw, std::optional<std::size_t> vertex_limit);

    /// Of each primitive, with those that are only its neighbours.
    int corners() const { return corners_; }
    /// Of each primitive as it is drawn.
    int drawn_corners() const { return corners_ > 3 ? corners_ / 2 : corners_; }
    // Of one instance.
    std::uint32_t first_vertex() const { return first_vertex_; }
    std::size_t vertex_count() const { return vertex_count_; }
    std::size_t primitive_count() const { return primitive_count_; }

    /// Counted from `first_vertex`.
    std::uint32_t vertex_of(std::size_t primitive, int corner) const;
    /// Lists the primitives of so many instances, whose vertices have `stride` words each.
    void list(int instances, int stride, PrimitiveList& primitives) const;

private:
    void read_indices(const VertexArray& array, const Draw& draw);
    void list_range(std::size_t first, std::uint32_t base, int stride, std::span<PrimitiveRecord> records) const;

    Primitives kind_;
    int corners_;
    int step_;
    std::size_t count_ = 0;
    const std::uint32_t* indices_ = nullptr;
    Buffer<std::uint32_t> widened_indices_;
    std::uint32_t first_vertex_ = 0;
    std::size_t vertex_count_ = 0;
    std::size_t primitive_count_ = 0;
};

}  // namespace tondo::gl
