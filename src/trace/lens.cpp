#include "trace/lens.hpp"

namespace tondo {

LensKey lens_at(std::span<const LensKey> keys, float time) {
    const float place = time * static_cast<float>(keys.size() - 1);
    const auto first = static_cast<std::size_t>(place);
    using Numbers = std::array<float, sizeof(LensKey) / sizeof(float)>;
    auto numbers = std::bit_cast<Numbers>(keys[first]);
    std::ranges::transform(numbers, std::bit_cast<Numbers>(keys[std::min(first + 1, keys.size() - 1)]), numbers.begin(),
                           [&](float from, float to) { return mix(from, to, place - floor(place)); });
    return std::bit_cast<LensKey>(numbers);
}

LensKey make_lens_key(const View& view, const ShadingSpace& space, const Bounds& bounds, double aperture,
                      double focus) {
    const Transform from_view = space.from(view.space.to_world());
    const Transform unprojection = view.projection.inverse();
    const Vec3d eye = from_view.origin;
    const double start =
        bounds.empty() ? 0 : std::max(0.0, dot(bounds.center() - eye, view.forward) - length(bounds.size()));

    Transform direction = unprojection;
    Transform origin{direction.x * start, direction.y * start, direction.z * start + eye};
    if (view.is_orthographic) {
        const Transform plane = from_view * unprojection;
        direction = {{}, {}, view.forward};
        origin = {plane.x, plane.y, plane.origin + view.forward * start};
    }

    const double radius = aperture / 2 / space.unit;
    const auto across = [&](double scale) {
        return Affine(
            Transform{normalize(unprojection.x) * (radius * scale), normalize(unprojection.y) * (radius * scale)});
    };
    const double sharp = focus / space.unit;
    return {Affine(origin), Affine(direction), across(1 - start / sharp), across(-1 / sharp)};
}

}  // namespace tondo
