#include "trace/radiosity/radiosity.hpp"

#include "base/parallel.hpp"
#include "trace/vertex.hpp"

namespace tondo {
namespace {

/// Gathers triangles into a primitive, in which corners that are alike in everything are one vertex.
class PatchList {
public:
    explicit PatchList(int uv_sets = 0) { primitive_.uv_sets.resize(uv_sets); }

    /// Corners with the same `side` have the same position.
    void add_corner(int side, const Vec3f& position, const Vec4f& color, std::span<const Footprint<float>> uvs = {}) {
        const auto [last, is_first] = last_vertex_.try_emplace(side);
        const auto is_alike = [&](std::uint32_t vertex) {
            for (std::size_t set = 0; set < primitive_.uv_sets.size(); ++set) {
                if (primitive_.uv_sets[set][vertex] != uvs[set].uv) return false;
            }
            return primitive_.colors[vertex] == color;
        };
        if (is_first || !is_alike(last->second)) {
            last->second = static_cast<std::uint32_t>(primitive_.positions.size());
            primitive_.positions.push_back(position);
            primitive_.colors.push_back(color);
            for (std::size_t set = 0; set < primitive_.uv_sets.size(); ++set)
                primitive_.uv_sets[set].push_back(uvs[set].uv);
        }
        primitive_.indices.push_back(last->second);
    }

    Primitive take() { return std::move(primitive_); }

private:
    Primitive primitive_;
    std::unordered_map<int, std::uint32_t> last_vertex_;
};

/// In the order that makes that side the front.
std::array<int, 3> corners_for(const Part& part, int back) {
    return (back == 1) == (part.keys[0].placement.handedness < 0) ? std::array{0, 1, 2} : std::array{0, 2, 1};
}

}  // namespace

Radiosity::Radiosity(const PreparedScene& scene, const Options& options, Stats& stats, const ProgressMonitor& monitor)
    : prepared_(scene),
      scene_(scene, Shapes::meshed),
      light_(solve_radiosity(scene_, mesh_, options, stats, monitor)) {}

std::vector<std::optional<Primitive>> Radiosity::lit_draws() const {
    std::vector<std::optional<Primitive>> primitives(prepared_.draws().size());
    parallel_for(scene_.parts().size(), [&](std::size_t index) {
        const Part& part = scene_.parts()[index];
        if (!PatchMesh::has_patches(part) || !part.is_lit || part.material->features.has(any_glass)) return;
        const auto& [data, placement] = part.keys[0];
        const SurfaceNeeds needs{.frame = false, .uv_sets = (1U << data.layout.uv_sets) - 1};
        const auto leaves = std::ranges::equal_range(mesh_.leaves(), static_cast<int>(index), {},
                                                     [&](int leaf) { return mesh_.patches()[leaf].part; });
        PatchList list(data.layout.uv_sets);
        for (int back = 0; back < (part.is_double_sided ? 2 : 1); ++back) {
            for (const int leaf : leaves) {
                const PatchMesh::Patch& patch = mesh_.patches()[leaf];
                const Triangle<float> triangle(data, patch.element);
                for (const int corner : corners_for(part, back)) {
                    SurfacePoint<float> surface;
                    interpolate_surface(data.layout, placement, needs, triangle, triangle.row(0),
                                        {patch.weights[corner], {}, {}}, 1.F, surface);
                    const int side = 2 * patch.nodes[corner] + back;
                    list.add_corner(side, mesh_.position(side / 2),
                                    surface.color * Vec4f{light_[side].x, light_[side].y, light_[side].z, 1},
                                    surface.uv_sets);
                }
            }
        }
        primitives[&scene_.draw_of(part) - prepared_.draws().data()] = list.take();
    });
    return primitives;
}

Primitive Radiosity::mesh() const {
    const Transform to_world = world_from_patches();
    PatchList list;
    for (const int leaf : mesh_.leaves()) {
        const PatchMesh::Patch& patch = mesh_.patches()[leaf];
        const Part& part = scene_.parts()[patch.part];
        // Other programs draw both sides of a triangle, so one that is next to dark is left out.
        std::array<float, 2> sums{};
        for (const int node : patch.nodes)
            sums = {sums[0] + mean_of(light_[2 * node]), sums[1] + mean_of(light_[2 * node + 1])};
        const bool has_back = part.is_double_sided && part.is_lit && sums[1] > 0.05F * sums[0];
        const bool has_front = !has_back || sums[0] > 0.05F * sums[1];
        for (int back = has_front ? 0 : 1; back <= (has_back ? 1 : 0); ++back) {
            for (const int corner : corners_for(part, back)) {
                const int side = 2 * patch.nodes[corner] + back;
                const Ray<float> ray{.direction = mesh_.nodes()[side / 2].normal * (back == 0 ? -1.F : 1.F)};
                const MaterialPoint<float> material =
                    vertex_at(scene_.data(), ray, {patch.part, patch.element, patch.weights[corner]}).material;
                const Vec3f radiance = material.base_color * light_[side] + material.emission;
                list.add_corner(side, convert<float>(to_world.point(convert<double>(mesh_.position(side / 2)))),
                                {radiance.x, radiance.y, radiance.z, 1});
            }
        }
    }
    return list.take();
}

}  // namespace tondo
