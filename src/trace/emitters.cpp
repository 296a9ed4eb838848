#include "trace/emitters.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "math/columns.hpp"
#include "shading/material.hpp"

namespace tondo {
namespace {

bool radiance_varies(const Part& part) {
    return part.alpha_mode != AlphaMode::opaque ||
           std::ranges::any_of(part.material->lookups, [](const Lookup& lookup) { return lookup.has(Map::emission); });
}

/// From the middle of each quarter of each triangle, filtered over that quarter.
Vec3<TwinFloats> mean_radiance(const Part& part, const TwinInts& element) {
    constexpr std::array<Vec2f, 4> middles{
        {{1.F / 3, 1.F / 3}, {1.F / 6, 1.F / 6}, {2.F / 3, 1.F / 6}, {1.F / 6, 2.F / 3}}};
    const PartKey& key = part.keys[0];
    const Triangle<TwinFloats> triangle(key.mesh, element);
    SurfacePoint<TwinFloats> surface;
    MaterialPoint<TwinFloats> material;
    Vec3<TwinFloats> sum{0, 0, 0};
    for (const auto [x, y] : middles) {
        interpolate_surface<TwinFloats>(key.mesh.layout, key.placement, {.uv_sets = part.needs.uv_sets}, triangle,
                                        triangle.row(0), {{x, y}, {0.4F, 0}, {0, 0.4F}}, 1, surface);
        evaluate_material<TwinFloats>(*part.material, {&surface, 1}, false, &material);
        sum =
            sum + material.emission * (part.alpha_mode == AlphaMode::opaque ? TwinFloats(1) : saturate(material.alpha));
    }
    return sum / TwinFloats(middles.size());
}

}  // namespace

bool can_be_sampled(const Part& part) {
    return largest(part.material->emission) > 0 && part.is_lit && part.key_count == 1 &&
           part.topology == Topology::triangles;
}

void add_emitters(const Part& part, int part_index, std::vector<Emitter<float>>& emitters,
                  std::vector<std::int32_t>& indices) {
    const bool varies = radiance_varies(part);
    std::vector<Vec3f> means(part.element_count, part.material->emission);
    if (varies) {
        parallel_ranges(means.size(), twin_lane_count, [&](std::size_t begin, std::size_t end) {
            const Vec3<TwinFloats> mean =
                mean_radiance(part, min(twin_lane_indices() + static_cast<int>(begin), part.element_count - 1));
            for (std::size_t element = begin; element < end; ++element)
                means[element] = lane_of(mean, static_cast<int>(element - begin));
        });
    }

    const auto& [mesh, placement] = part.keys[0];
    const float faint = 1e-3F * largest(part.material->emission);
    for (int element = 0; element < part.element_count; ++element) {
        const Varying<Vec3f> corners = xyz_of(Triangle<float>(mesh, element).row(0));
        const Emitter<float> emitter{.lamp = {.position = placement.from_mesh.point(corners.first),
                                              .backward = placement.from_mesh.vector(corners.to_second),
                                              .intensity = means[element]},
                                     .second_edge = placement.from_mesh.vector(corners.to_third),
                                     .sides = part.is_double_sided ? 2 : placement.handedness,
                                     .part = float_from_bits(varies ? part_index : none),
                                     .element = float_from_bits(element)};
        const bool shines =
            largest(means[element]) > faint && length(cross(emitter.lamp.backward, emitter.second_edge)) > 0;
        indices.push_back(shines ? static_cast<int>(emitters.size()) : none);
        if (shines) emitters.push_back(emitter);
    }
}

}  // namespace tondo
