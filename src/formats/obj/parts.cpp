#include "formats/obj/parts.hpp"

#include <algorithm>

#include "base/large_vectors.hpp"
#include "base/parallel.hpp"
#include "formats/triangulate.hpp"
#include "scene/normals.hpp"

namespace tondo::obj {
namespace {

/// Marks a `normal` that stands for a smoothing group.
constexpr std::uint32_t smoothed = 1U << 31;

struct Corner {
    std::uint32_t position, uv, normal;
    bool is_smoothed() const { return normal != no_index && normal >= smoothed; }
};

/// Numbers distinct corners in the order that they come.
class CornerTable {
public:
    std::span<const Corner> corners() const { return corners_; }

    void reset(std::size_t position_count) {
        if (latest_.empty()) {
            latest_.resize(position_count);
            std::ranges::fill(latest_, no_index);
            corners_.reserve(position_count);
            earlier_.reserve(position_count);
        }
        for (const Corner& corner : corners_) latest_[corner.position] = no_index;
        corners_.clear();
        earlier_.clear();
    }

    std::uint32_t number_of(const Corner& corner) {
        // A position may have any number of normals. A repeated vertex costs less than a long search.
        constexpr int longest_search = 16;
        std::uint32_t& latest = latest_[corner.position];
        std::uint32_t known = latest;
        for (int tried = 0; known != no_index && tried < longest_search; ++tried, known = earlier_[known]) {
            if (corners_[known].uv == corner.uv && corners_[known].normal == corner.normal) return known;
        }
        earlier_.push_back(latest);
        corners_.push_back(corner);
        return latest = static_cast<std::uint32_t>(corners_.size() - 1);
    }

private:
    Buffer<std::uint32_t> latest_;   ///< For each position of the file, the last corner that has it,
    Buffer<std::uint32_t> earlier_;  ///< and for each corner, the one before.
    Buffer<Corner> corners_;
};

struct BuiltPart {
    Primitive primitive;
    Buffer<Corner> corners;  ///< Of each vertex, if any is smoothed.
};

class PartBuilder {
public:
    PartBuilder(const Statements& file, std::span<const Vec3f> positions) : file_(file), positions_(positions) {}

    BuiltPart build(const Part& part) {
        Primitive primitive{.topology = part.topology};
        vertices_.reset(positions_.size());
        std::size_t cells = 0;
        for (const Run& run : part.runs) cells += run.end_cell - run.first_cell;
        reserve_large(primitive.indices, cells * static_cast<std::size_t>(part.topology));
        for (const Run& run : part.runs) add_cells(run, primitive);
        add_vertices(primitive);
        const std::span<const Corner> corners = vertices_.corners();
        if (std::ranges::none_of(corners, &Corner::is_smoothed)) return {std::move(primitive)};
        return {std::move(primitive), {corners.begin(), corners.end()}};
    }

private:
    void add_cells(const Run& run, Primitive& primitive) {
        const Section& section = *run.section;
        const bool is_smooth = run.smoothing_group != 0 && primitive.topology == Topology::triangles;
        const auto vertex_at = [&](std::size_t corner) {
            const std::uint32_t normal = section.normals.empty() ? no_index : section.normals[corner];
            return vertices_.number_of({section.positions[corner], section.uvs.empty() ? no_index : section.uvs[corner],
                                        normal == no_index && is_smooth ? smoothed | run.smoothing_group : normal});
        };
        for (std::size_t cell = run.first_cell, first = run.first_corner; cell < run.end_cell;
             first += section.sizes[cell++]) {
            const std::size_t size = section.sizes[cell];
            if (primitive.topology == Topology::points || size == static_cast<std::size_t>(primitive.topology)) {
                for (std::size_t corner = 0; corner < size; ++corner)
                    primitive.indices.push_back(vertex_at(first + corner));
            } else if (primitive.topology == Topology::lines) {
                for (std::size_t end = 1; end < size; ++end) {
                    primitive.indices.insert(primitive.indices.end(),
                                             {vertex_at(first + end - 1), vertex_at(first + end)});
                }
            } else {
                const auto polygon = std::span(section.positions).subspan(first, size);
                for (const std::uint32_t corner : triangulator_.triangulate(polygon, positions_)) {
                    primitive.indices.push_back(vertex_at(first + corner));
                }
            }
        }
    }

    void add_vertices(Primitive& primitive) const {
        const std::span<const Corner> corners = vertices_.corners();
        // An index beyond the file's values, such as `no_index`, gives zero.
        const auto gathered = [&]<class T>(std::span<const T> values, std::uint32_t Corner::* index) {
            std::vector<T> result;
            if (std::ranges::none_of(corners, [&](const Corner& corner) { return corner.*index < values.size(); }))
                return result;
            result = large_vector<T>(corners.size());
            std::ranges::transform(corners, result.begin(), [&](const Corner& corner) {
                return corner.*index < values.size() ? values[corner.*index] : T{};
            });
            return result;
        };
        primitive.positions = gathered(positions_, &Corner::position);
        primitive.colors = gathered(std::span(file_.colors), &Corner::position);
        primitive.normals = gathered(std::span(file_.normals), &Corner::normal);
        std::vector<Vec2f> uvs = gathered(std::span(file_.uvs), &Corner::uv);
        if (!uvs.empty()) primitive.uv_sets.push_back(std::move(uvs));
    }

    const Statements& file_;
    std::span<const Vec3f> positions_;
    CornerTable vertices_;
    Triangulator triangulator_;
};

/// Sums across seams in the texture coordinates and between materials. A face that winds the other way adds as if it
/// did not.
void smooth(std::span<BuiltPart> parts, std::size_t position_count) {
    CornerTable shared;
    shared.reset(position_count);
    std::vector<Indices> sum_of(parts.size());
    std::vector<Vec3d> sums;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const auto& [primitive, corners] = parts[part];
        for (const Corner& corner : corners)
            sum_of[part].push_back(shared.number_of({corner.position, no_index, corner.normal}));
        sums.resize(shared.corners().size());
        if (corners.empty()) continue;
        for_each_triangle(primitive, [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, const Vec3d& area) {
            for (const std::uint32_t vertex : {a, b, c}) {
                Vec3d& sum = sums[sum_of[part][vertex]];
                sum = dot(sum, area) < 0 ? sum - area : sum + area;
            }
        });
    }
    parallel_for(parts.size(), [&](std::size_t part) {
        auto& [primitive, corners] = parts[part];
        if (!corners.empty()) primitive.normals.resize(corners.size());
        for (std::size_t vertex = 0; vertex < corners.size(); ++vertex) {
            if (corners[vertex].is_smoothed())
                primitive.normals[vertex] = convert<float>(normalize(sums[sum_of[part][vertex]]));
        }
    });
}

}  // namespace

std::vector<Primitive> make_primitives(const Statements& file, std::span<const Vec3f> positions,
                                       std::span<const Part> parts) {
    std::vector<BuiltPart> built(parts.size());
    std::vector<PartBuilder> builders(thread_count(), PartBuilder(file, positions));
    parallel_for(parts.size(),
                 [&](std::size_t part, int worker) { built[part] = builders[worker].build(parts[part]); });
    builders.clear();
    if (std::ranges::any_of(built, [](const BuiltPart& part) { return !part.corners.empty(); }))
        smooth(built, positions.size());
    std::vector<Primitive> primitives;
    for (BuiltPart& part : built) primitives.push_back(std::move(part.primitive));
    return primitives;
}

}  // namespace tondo::obj
