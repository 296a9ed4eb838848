#pragma once

// From a hit to the surface and the material there.

#include "shading/material.hpp"
#include "shading/scattering.hpp"
#include "trace/trace_data.hpp"

namespace tondo {

template <Lane Float>
struct Vertex {
    Vec3<Float> position;
    Vec3<Float> normal;  ///< The triangle's own, on the side that the ray came from.
    Float margin;        ///< How far along it a new ray must start, so that rounding cannot put it on the wrong side.
    Float lift;          ///< How far above the triangle the smooth surface lies that it stands for.
    Float side;          ///< 1 for the front, and -1 for the back.
    Float area;
    IntOf<Float> leaf;  ///< In the light tree, or `none`.
    IntOf<Float> medium;
    MaterialPoint<Float> material;

    TONDO_KERNEL Vec3<Float> beside(const MaskOf<Float>& is_behind, Float extra = 0) const {
        return position + normal * select(is_behind, -margin, margin + extra);
    }
};

namespace detail {

/// What a hit needs of a triangle besides its attributes.
template <Lane Float>
struct Facet {
    Vec3<Float> to_second, to_third;
    Vec3<Float> magnitude;  ///< A bound, by axis, on the numbers that went into the position.
    Float lift;
};

/// How far the point is below the tangent planes of its corners (Hanika 2021).
template <Lane Float>
TONDO_KERNEL Float depth_below_corners(const Varying<Vec3<Float>>& corners, const Varying<Vec3<Float>>& normals,
                                       const Vec2<Float>& at) {
    return at.x * dot(corners.to_second, normals.first + normals.to_second) +
           at.y * dot(corners.to_third, normals.first + normals.to_third) - dot(corners.change(at), normals.at(at));
}

template <Lane Float>
TONDO_SHARED Facet<Float> place_at_key(const PartKey& key, const SurfaceNeeds& needs, const Hit<Float>& hit,
                                       bool wants_lift, SurfacePoint<Float>& surface) {
    const Triangle<Float> triangle(key.mesh, hit.element);
    const Varying<Vec4<Float>> positions = triangle.row(0);
    interpolate_surface(key.mesh.layout, key.placement, needs, triangle, positions, {hit.weights, {0, 0}, {0, 0}},
                        Float(1), surface);

    const Affine& from_mesh = key.placement.from_mesh;
    const Varying<Vec3<Float>> corners = xyz_of(positions);
    Facet<Float> facet{from_mesh.vector(corners.to_second), from_mesh.vector(corners.to_third),
                       from_mesh.magnitudes().point(absolute(corners.first) + absolute(corners.to_second) +
                                                    absolute(corners.to_third)),
                       0};
    if (wants_lift && key.mesh.layout.has_normals) {
        const Float scale =
            sqrt(dot(facet.to_second, facet.to_second) / (dot(corners.to_second, corners.to_second) + 1e-30F));
        facet.lift = scale * depth_below_corners(corners, xyz_of(triangle.row(1)), hit.weights);
    }
    return facet;
}

/// The same for a part with an exact shape. It is defined in exact_shape.cpp.
template <Lane Float>
Facet<Float> place_on_shape(const Part& part, const SurfaceNeeds& needs, const Hit<Float>& hit,
                            SurfacePoint<Float>& surface);

/// Either of them. A GPU is given only triangles.
template <Lane Float>
TONDO_KERNEL Facet<Float> place_on_part(const Part& part, int key, const SurfaceNeeds& needs, const Hit<Float>& hit,
                                        bool wants_lift, SurfacePoint<Float>& surface) {
#if TONDO_HAS_VECTORS
    if (part.shape != nullptr) return place_on_shape(part, needs, hit, surface);
#endif
    return place_at_key(part.keys[key], needs, hit, wants_lift, surface);
}

/// Turns a shading normal as little as lets it mirror the eye above the true surface (Keller et al. 2017).
template <Lane Float>
TONDO_KERNEL Vec3<Float> within_reach(const Vec3<Float>& normal, const Vec3<Float>& true_normal,
                                      const Vec3<Float>& to_eye) {
    const Vec3<Float> reflected = mirrored(to_eye, normal);
    const Float shortfall = min(Float(0.02F), 0.5F * dot(to_eye, true_normal)) - dot(reflected, true_normal);
    const MaskOf<Float> is_beyond = shortfall > 0 || dot(normal, to_eye) <= 0;
    if (!any(is_beyond)) return normal;
    return select(is_beyond, unit(to_eye + unit(reflected + true_normal * max(shortfall, 0.F))), normal);
}

}  // namespace detail

/// The stretch between two keys that a time falls in.
TONDO_KERNEL int segment_at(const Part& part, float time) {
    return min(to_int(time * to_float(part.key_count - 1)), max(part.key_count - 2, 0));
}

/// Fills `surface`, and `vertex` but for its material. Every lane hit `part`, at a time within `segment`.
template <Lane Float>
TONDO_SHARED void find_surface(const TraceData& scene, const Part& part, int segment, const Ray<Float>& ray,
                               const Hit<Float>& hit, SurfacePoint<Float>& surface, Vertex<Float>& vertex) {
    detail::Facet<Float> facet =
        detail::place_on_part(part, segment, part.needs, hit, scene.has_sizeless_light, surface);
    if (part.key_count > 1) {
        SurfacePoint<Float> later_surface;
        const detail::Facet<Float> later =
            detail::place_at_key(part.keys[segment + 1], part.needs, hit, false, later_surface);
        const Float progress = ray.time * to_float(part.key_count - 1) - to_float(segment);
        surface.position = mix(surface.position, later_surface.position, progress);
        surface.normal = unit(mix(surface.normal, later_surface.normal, progress));
        if (part.needs.tangent) surface.tangent = mix(surface.tangent, later_surface.tangent, progress);
        facet = {mix(facet.to_second, later.to_second, progress), mix(facet.to_third, later.to_third, progress),
                 facet.magnitude + later.magnitude, facet.lift};
    }

    // Scaled, so that the square of a tiny triangle's area stays a normal number.
    const Float scale = inverse_sqrt(dot(facet.to_second, facet.to_second) + 1e-36F);
    Vec3<Float> front =
        cross(facet.to_second * scale, facet.to_third * scale) * Float(part.keys[segment].placement.handedness);
    vertex.area = 0.5F * sqrt(dot(front, front)) / square(scale);
    if (part.topology != Topology::triangles) front = surface.normal;
    front = select(dot(front, front) > 0, unit(front), -ray.direction);

    vertex.position = surface.position;
    vertex.side = select(dot(front, ray.direction) < 0, Float(1), Float(-1));
    vertex.normal = front * vertex.side;
    // A few roundings each in placing the corners, intersecting and interpolating.
    vertex.margin = 0x1p-21F * dot(facet.magnitude, absolute(front)) + 1e-14F;
    vertex.leaf = part.leaves == nullptr ? IntOf<Float>(none) : Gather<IntOf<Float>>(hit.element).ints(part.leaves).x;
    vertex.medium = part.medium;

    const Float flip = copysign(Float(1), dot(surface.normal, vertex.normal));
    vertex.lift = max(Float(0), facet.lift * flip);
    surface.normal = surface.normal * flip;
    surface.side = flip;
    if (part.needs.tangent) {
        surface.tangent = surface.tangent * flip;
        surface.bitangent_sign *= flip;
    }
}

/// Makes the material of a vertex fit for rays.
template <Lane Float>
TONDO_KERNEL void settle_material(const Part& part, Vertex<Float>& vertex) {
    MaterialPoint<Float>& material = vertex.material;
    material.base_color = each(material.base_color, [](Float value) { return max(Float(0), value); });
    if (!part.is_lit) {
        material.emission = material.emission + material.base_color;
        material.base_color = {0, 0, 0};
        material.specular_strength = material.metallic = 0;
    }
    if (!part.is_double_sided && part.topology == Topology::triangles)
        material.emission = material.emission * max(vertex.side, 0.F);
    if (part.alpha_mode != AlphaMode::blend) material.alpha = 1;
}

/// A vertex as it is seen from one direction.
template <Lane Float>
struct Outlook {
    Reflectance<Float> surface;
    LobeOdds<Float> odds;

    /// `to_eye` is on the side of the vertex's normal. Its shading normals are bent to suit it.
    TONDO_KERNEL void find(const TraceData& scene, const MaterialData& material, Vertex<Float>& vertex,
                           const Vec3<Float>& to_eye, const Float& eta) {
        MaterialPoint<Float>& point = vertex.material;
        point.normal = detail::within_reach(point.normal, vertex.normal, to_eye);
        if (material.features.has(Feature::clearcoat))
            point.extra.coat_normal = detail::within_reach(point.extra.coat_normal, vertex.normal, to_eye);
        find_reflectance(point, material.features, to_eye, eta, scene.albedos, surface);
        surface.custom = material.custom;
        odds = lobe_odds(surface);
    }

    /// Whether light from that direction passes through the surface.
    TONDO_KERNEL MaskOf<Float> crosses(const Vec3<Float>& to_light) const {
        return MaskOf<Float>(surface.features.has(any_transmission)) && dot(surface.normal, to_light) < 0;
    }
};

// The rest are for one hit at a time, in the middle of a ray's traversal or just after it.

TONDO_KERNEL void find_vertex(const TraceData& scene, const Ray<float>& ray, const Hit<float>& hit,
                              Vertex<float>& vertex) {
    const Part& part = scene.parts[hit.part];
    SurfacePoint<float> surface;
    find_surface(scene, part, segment_at(part, ray.time), ray, hit, surface, vertex);
    evaluate_material<float>(*part.material, {&surface, 1}, part.needs.tangent, &vertex.material);
    settle_material(part, vertex);
}

TONDO_SHARED_RARE inline Vertex<float> vertex_at(const TraceData& scene, const Ray<float>& ray, const Hit<float>& hit) {
    Vertex<float> vertex;
    find_vertex(scene, ray, hit, vertex);
    return vertex;
}

/// The chance that the surface is there.
TONDO_SHARED_RARE inline float presence_at(const Part& part, const Hit<float>& hit) {
    if (part.alpha_mode == AlphaMode::opaque) return 1;
    SurfacePoint<float> surface;
    detail::place_on_part(part, 0, part.alpha_needs, hit, false, surface);
    const float alpha = evaluate_alpha(*part.material, surface);
    return part.alpha_mode == AlphaMode::blend ? saturate(alpha) : alpha >= part.material->alpha_cutoff ? 1 : 0;
}

TONDO_SHARED_RARE inline Vec3f emission_at(const TraceData& scene, const Ray<float>& ray, const Hit<float>& hit) {
    return vertex_at(scene, ray, hit).material.emission * presence_at(scene.parts[hit.part], hit);
}

/// What a shadow ray keeps when it goes through thin glass.
TONDO_SHARED_RARE inline Vec3f transmittance_at(const TraceData& scene, const Ray<float>& ray, const Hit<float>& hit) {
    Vertex<float> vertex = vertex_at(scene, ray, hit);
    Outlook<float> outlook;
    outlook.find(scene, *scene.parts[hit.part].material, vertex, -ray.direction, 1.F);
    return straight_transmittance(outlook.surface);
}

}  // namespace tondo
