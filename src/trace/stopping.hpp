#pragma once

// Which surfaces stop a ray.

#include "trace/vertex.hpp"

namespace tondo {

/// The radius of a point or a line, which is to keep its size in the picture.
struct StrokeSizes {
    Vec4f pixel_size;  ///< A linear function of the position.
    float point_radius;
    float line_radius;  ///< Both in pixels.

    TONDO_KERNEL float radius_at(const Vec3f& center, Topology topology) const {
        return max(0.F, dot(center, pixel_size.xyz()) + pixel_size.w) *
               (topology == Topology::lines ? line_radius : point_radius);
    }
};

TONDO_KERNEL Vec3f corner_of(const PartKey& key, int element, int corner) {
    return key.placement.from_mesh.point(key.mesh.vertices[key.mesh.elements[element].xyz()[corner] / 4].xyz());
}

/// Whether `stops_ray` must be asked.
constexpr bool may_let_through(const Part& part) {
    return part.alpha_mode != AlphaMode::opaque || part.material->features.has(Feature::thin_glass);
}

/// Whether `stops_ray` may change a tint.
constexpr bool may_dim(const Part& part) {
    return part.alpha_mode == AlphaMode::blend || part.material->features.has(Feature::thin_glass);
}

/// Whether a ray that is not the camera's may pass through it.
constexpr bool is_doubtful(const Part& part) { return may_let_through(part) || part.is_lamp; }

constexpr bool is_still_mesh(const Part& part) {
    return part.topology == Topology::triangles && part.key_count == 1 && part.shape == nullptr;
}

/// The camera sees neither lamps nor the backs of single-sided triangles, and no ray sees a lamp's back. `is_back()`
/// says whether the ray has met the back.
template <class IsBack>
TONDO_KERNEL bool is_there(const Part& part, bool is_from_camera, const IsBack& is_back) {
    if (part.is_lamp) return !is_from_camera && !is_back();
    return !(is_from_camera && !part.is_double_sided && part.topology == Topology::triangles && is_back());
}

/// Alpha leaves it to chance, which `use` keeps apart from the sample's other choices, unless it `blends_exactly`. Only
/// a shadow ray has a `tint`, and goes through thin glass.
TONDO_KERNEL bool stops_ray(const TraceData& scene, const Ray<float>& ray, const Hit<float>& hit, int use,
                            bool blends_exactly, Vec3f* tint) {
    const Part& part = scene.parts[hit.part];
    const float presence = presence_at(part, hit);
    if (presence == 0) return false;
    if (presence < 1 && !blends_exactly && ray.sequence.pair(hash(hash(use, hit.part), hit.element)).x >= presence)
        return false;
    if (tint == nullptr) return true;
    Vec3f passed = part.material->features.has(Feature::thin_glass) ? transmittance_at(scene, ray, hit) : Vec3f{};
    if (blends_exactly) passed = mix(splat(1.F), passed, presence);
    *tint = *tint * passed;
    return largest(*tint) <= 0;
}

}  // namespace tondo
