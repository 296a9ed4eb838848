#include "pipeline/assembly.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"

namespace tondo::gl {
namespace {

constexpr std::size_t primitives_per_job = 1 << 14;

// By `Primitives`: the corners of one, and the indices from one to the next.
constexpr std::array corner_counts{1, 2, 2, 2, 3, 3, 3, 4, 4, 6};
constexpr std::array steps{1, 2, 1, 1, 3, 1, 1, 4, 1, 6};

std::size_t count_of(const Draw& draw, std::size_t available, std::string_view things) {
    if (draw.first > available || draw.count.value_or(0) > available - draw.first) {
        fail("the draw takes {} {} from number {} on, but there are {}", draw.count.value_or(0), things, draw.first,
             available);
    }
    const std::size_t count = draw.count.value_or(available - draw.first);
    if (draw.first + count > 3 * limits::primitive_size)
        fail("a draw takes at most {} {}", 3 * limits::primitive_size, things);
    return count;
}

std::pair<std::uint32_t, std::uint32_t> extremes(std::span<const std::uint32_t> indices) {
    VectorOf<std::uint32_t> low = indices[0];
    VectorOf<std::uint32_t> high = low;
    const auto take = [&](VectorOf<std::uint32_t> values) {
        low = xsimd::min(low, values);
        high = xsimd::max(high, values);
    };
    for (; indices.size() >= lane_count; indices = indices.subspan(lane_count)) take(load(indices.data()));
    for (const std::uint32_t index : indices) take(index);
    return {reduce_min(low), reduce_max(high)};
}

}  // namespace

std::size_t size_of(NumberType type) {
    if (type == NumberType::int8 || type == NumberType::uint8) return 1;
    return type == NumberType::int16 || type == NumberType::uint16 ? 2 : 4;
}

Assembly::Assembly(const VertexArray& array, const Draw& draw, std::optional<std::size_t> vertex_limit)
    : kind_(draw.primitives),
      corners_(corner_counts.at(static_cast<std::size_t>(kind_))),
      step_(steps.at(static_cast<std::size_t>(kind_))) {
    if (array.indices) {
        read_indices(array, draw);
        if (first_vertex_ + vertex_count_ > vertex_limit.value_or(limits::primitive_size)) {
            fail("the index {} is out of range: there are {} vertices", first_vertex_ + vertex_count_ - 1,
                 vertex_limit.value_or(limits::primitive_size));
        }
    } else {
        if (!vertex_limit && !draw.count) fail("a draw without indices or attributes needs a count");
        vertex_count_ = count_ = count_of(draw, vertex_limit.value_or(SIZE_MAX / 2), "vertices");
        first_vertex_ = static_cast<std::uint32_t>(draw.first);
    }
    if (std::cmp_less(count_, corners_)) return;
    primitive_count_ = kind_ == Primitives::line_loop ? count_ : (count_ - corners_) / step_ + 1;
}

void Assembly::read_indices(const VertexArray& array, const Draw& draw) {
    const NumberType type = array.index_type;
    if (type != NumberType::uint8 && type != NumberType::uint16 && type != NumberType::uint32) {
        fail("indices must be uint8, uint16 or uint32");
    }
    const std::span<const std::uint8_t> bytes = array.indices.bytes();
    count_ = count_of(draw, bytes.size() / size_of(type), "indices");
    if (count_ == 0) return;
    if (type == NumberType::uint32) {
        indices_ = reinterpret_cast<const std::uint32_t*>(bytes.data()) + draw.first;
    } else {
        widened_indices_.resize(count_);
        const auto* const shorts = reinterpret_cast<const std::uint16_t*>(bytes.data());
        for (std::size_t index = 0; index < count_; ++index) {
            widened_indices_[index] =
                type == NumberType::uint8 ? bytes[draw.first + index] : shorts[draw.first + index];
        }
        indices_ = widened_indices_.data();
    }
    const auto [lowest, highest] = extremes({indices_, count_});
    first_vertex_ = lowest;
    vertex_count_ = std::size_t{highest} - lowest + 1;
}

std::uint32_t Assembly::vertex_of(std::size_t primitive, int corner) const {
    // Every other triangle of a strip is turned over, so that all wind alike.
    if (kind_ == Primitives::triangle_strip && primitive % 2 == 1 && corner < 2) corner = 1 - corner;
    std::size_t place = primitive * step_ + corner;
    if (place == count_ || (kind_ == Primitives::triangle_fan && corner == 0)) place = 0;
    return indices_ == nullptr ? static_cast<std::uint32_t>(place) : indices_[place] - first_vertex_;
}

/// `base` is the first vertex of the instance.
void Assembly::list_range(std::size_t first, std::uint32_t base, int stride, std::span<PrimitiveRecord> records) const {
    const auto fill = [&](const auto& vertex) {
        for (std::size_t primitive = first; PrimitiveRecord& record : records) {
            const auto start = [&](int corner) { return static_cast<int>(base + vertex(primitive, corner)) * stride; };
            record = {{start(0), start(1), start(2)}, static_cast<std::int32_t>(primitive)};
            ++primitive;
        }
    };
    if (kind_ == Primitives::triangles && indices_ != nullptr) {
        fill([indices = indices_, lowest = first_vertex_](std::size_t primitive, int corner) {
            return indices[3 * primitive + corner] - lowest;
        });
        return;
    }
    const int last = drawn_corners() - 1;
    const int spacing = kind_ == Primitives::triangles_adjacency ? 2 : 1;
    const int lead = corners_ == 4 ? 1 : 0;
    fill([&](std::size_t primitive, int corner) {
        return vertex_of(primitive, lead + std::min(corner, last) * spacing);
    });
}

void Assembly::list(int instances, int stride, PrimitiveList& primitives) const {
    primitives.corners = drawn_corners();
    primitives.records.resize(primitive_count_ * instances);
    parallel_ranges(primitives.records.size(), primitives_per_job, [&](std::size_t begin, std::size_t end) {
        while (begin < end) {
            const std::size_t first = begin % primitive_count_;
            const std::size_t count = std::min(end - begin, primitive_count_ - first);
            list_range(first, static_cast<std::uint32_t>(begin / primitive_count_ * vertex_count_), stride,
                       std::span(primitives.records).subspan(begin, count));
            begin += count;
        }
    });
}

}  // namespace tondo::gl
