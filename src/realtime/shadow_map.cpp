#include "realtime/shadow_map.hpp"

#include <algorithm>

namespace tondo {
namespace {

/// A floor, or a wall, with the whole scene and the light on one side of it shades nothing.
bool is_backdrop(const PreparedScene& scene, const Draw& draw, const Vec3d& to_light) {
    const Bounds& bounds = scene.bounds();
    const double tolerance = 1e-3 * length(bounds.size());
    for (int axis = 0; axis < 3; ++axis) {
        Vec3d inwards{};
        inwards[axis] = std::copysign(1.0, to_light[axis]);
        const Vec3d far_corner = to_light[axis] >= 0 ? bounds.low : bounds.high;
        const double top = draw.reach(inwards, far_corner);
        if (top < tolerance && top + draw.reach(-inwards, far_corner) < 1e-3 * tolerance) return true;
    }
    return false;
}

/// Looks along the light, and spends the map on what can cast a shadow.
View fit_view(const PreparedScene& scene, const Vec3d& to_light, int side) {
    Transform frame = Transform::look_at({}, -to_light, {0, 1, 0});
    const Vec3d center = scene.bounds().center();
    const double radius = std::max(length(scene.bounds().size()) / 2, 1e-30);
    Bounds casters;
    for (const Draw& draw : scene.draws()) {
        if (is_backdrop(scene, draw, to_light)) continue;
        casters.low = {-draw.reach(-frame.x, center, -casters.low.x), -draw.reach(-frame.y, center, -casters.low.y), 0};
        casters.high = {draw.reach(frame.x, center, casters.high.x), draw.reach(frame.y, center, casters.high.y), 0};
    }
    if (casters.empty()) casters = {{-radius, -radius, 0}, {radius, radius, 0}};

    const double extent = std::max({casters.size().x, casters.size().y, 1e-6 * radius});
    frame.origin = center + frame.vector(casters.center()) + frame.z * (1.01 * radius);
    return {{frame, Orthographic{extent * side / (side - 2 * ShadowData::margin - 2)}}, {side, side}, scene.bounds()};
}

}  // namespace

ShadowMap::ShadowMap(const PreparedScene& scene, const PlacedLight& light, std::size_t texels, DepthPainter& painter) {
    const LightType type = light.light.type;
    const bool is_narrow = type == LightType::spot && light.light.outer_angle <= 60;
    data_.face_count = type == LightType::directional ? 0 : is_narrow ? 1 : 6;
    const std::size_t faces = std::max(data_.face_count, 1);
    // A lamp lights only a part of the scene, so it needs fewer.
    const std::size_t on_face =
        type == LightType::directional ? texels : std::min<std::size_t>(texels / faces, (is_narrow ? 4 : 1) << 18);
    data_.side = std::max(32, 1 << (std::bit_width(on_face) - 1) / 2);
    depths_.resize(faces * square(data_.side));
    if (type == LightType::directional) {
        draw_distant(scene, light.backward, painter);
    } else {
        draw_faces(scene, light, is_narrow ? std::tan(to_radians(std::max(light.light.outer_angle, 0.01))) : 1,
                   painter);
    }
}

void ShadowMap::draw_distant(const PreparedScene& scene, const Vec3d& to_light, DepthPainter& painter) {
    const int side = data_.side;
    const View view = fit_view(scene, to_light, side);
    painter.draw(scene, view, {.is_for_shadows = true}, depths_.data());
    // What is beyond the map reads its margin, and is lit.
    for (int y = 0; y < side; ++y) {
        const bool is_margin = y < ShadowData::margin || y >= side - ShadowData::margin;
        std::fill_n(&depths_[y * side], is_margin ? side : ShadowData::margin, 0);
        std::fill_n(&depths_[(y + 1) * side - ShadowData::margin], ShadowData::margin, 0);
    }

    // A little nearer, for the rounding of positions.
    constexpr double bias = 1e-5;
    space_ = view.space;
    map_from_space_ = Transform{.z = {0, 0, -1}, .origin = {side / 2.0, side / 2.0, 1 + bias}} * view.projection;
    texel_size_ = view.space.unit / view.focal_length();
}

/// `spread` is the tangent of the angle from a face's axis to its edge.
void ShadowMap::draw_faces(const PreparedScene& scene, const PlacedLight& light, double spread, DepthPainter& painter) {
    const Transform frame =
        Transform::look_at({}, light.light.type == LightType::point ? Vec3d{0, 0, -1} : light.backward, light.up);
    View view({Transform::translation(light.position)}, {data_.side, data_.side}, scene.bounds());
    space_ = view.space;
    map_from_space_ = Transform{.x = {1 / spread, 0, 0}, .y = {0, 1 / spread, 0}} * frame.inverse();
    texel_size_ = spread / data_.half_face();
    data_.unit_depth = near_plane * 1.0002F;

    const Transform next_axis{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    Transform turn;
    for (int face = 0; face < data_.face_count; ++face) {
        if (face > 0 && face % 2 == 0) turn = next_axis * turn;
        view.projection =
            Transform{{data_.half_face(), 0, 0}, {0, data_.half_face(), 0}, {0, 0, face % 2 == 0 ? 1.0 : -1.0}} * turn *
            map_from_space_;
        painter.draw(scene, view, {.is_for_shadows = true}, &depths_[face * square(data_.side)]);
    }
}

ShadowData ShadowMap::in(const ShadingSpace& space) const {
    ShadowData data = data_;
    data.depths = depths_.data();
    data.map_from_position = Affine(map_from_space_ * space_.from(space.to_world()));
    data.texel_size = static_cast<float>(data.face_count == 0 ? texel_size_ / space.unit : texel_size_);
    return data;
}

}  // namespace tondo
