#include "tondo/transform.hpp"

#include <cmath>

#include "math/angles.hpp"

namespace tondo {

Transform Transform::from_parts(const Vec3d& translation, const Vec4d& rotation, const Vec3d& scale) {
    const auto [i, j, k, w] = rotation;
    const double norm = i * i + j * j + k * k + w * w;
    const double s = norm > 0 ? 2 / norm : 0;
    return {Vec3d{1 - s * (j * j + k * k), s * (i * j + k * w), s * (i * k - j * w)} * scale.x,
            Vec3d{s * (i * j - k * w), 1 - s * (i * i + k * k), s * (j * k + i * w)} * scale.y,
            Vec3d{s * (i * k + j * w), s * (j * k - i * w), 1 - s * (i * i + j * j)} * scale.z, translation};
}

Transform Transform::rotation(const Vec3d& axis, double degrees) {
    const double half = to_radians(degrees) / 2;
    const Vec3d imaginary = normalize(axis) * std::sin(half);
    return from_parts({}, {imaginary.x, imaginary.y, imaginary.z, std::cos(half)}, {1, 1, 1});
}

Transform Transform::look_at(const Vec3d& eye, const Vec3d& target, const Vec3d& up) {
    const Vec3d back = normalize(eye - target);
    Vec3d right = cross(normalize(up), back);
    if (length(right) < 1e-9) {
        // Looking straight down or up keeps +X to the right, as the limit of a view from the front does.
        const Vec3d other = std::abs(back.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 0, -1};
        right = other - back * dot(other, back);
    }
    right = normalize(right);
    return {right, cross(back, right), back, eye};
}

Transform Transform::inverse() const {
    const double scale = 1 / determinant();
    const Vec3d a = cross(y, z) * scale;
    const Vec3d b = cross(z, x) * scale;
    const Vec3d c = cross(x, y) * scale;
    Transform result{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
    result.origin = -result.vector(origin);
    return result;
}

Transform Transform::for_normals() const {
    const Transform cofactors{cross(y, z), cross(z, x), cross(x, y)};
    const double size = std::max({length(cofactors.x), length(cofactors.y), length(cofactors.z)});
    return size > 0 ? scaling((determinant() < 0 ? -1 : 1) / size) * cofactors : Transform{};
}

Transform rotation_between(Axis from, Axis to) {
    const Vec3d a = direction_of(from);
    const Vec3d b = direction_of(to);
    const double cosine = dot(a, b);
    const Vec3d sine_axis = cross(a, b);
    const Vec3d axis = cosine == 0 ? sine_axis : direction_of(a.x == 0 ? Axis::x : Axis::z);
    const auto rotate = [&](const Vec3d& v) {
        return v * cosine + cross(sine_axis, v) + axis * (dot(axis, v) * (1 - cosine));
    };
    return {rotate({1, 0, 0}), rotate({0, 1, 0}), rotate({0, 0, 1})};
}

}  // namespace tondo
