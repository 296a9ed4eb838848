#include "jobs/empty_picture.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "math/srgb.hpp"
#include "prepare/materials.hpp"
#include "prepare/view.hpp"
#include "scene/finite.hpp"
#include "scene/normals.hpp"
#include "scene/pose.hpp"

namespace tondo {
namespace {

bool covers_area(const Primitive& primitive) {
    const auto corners = static_cast<std::size_t>(primitive.topology);
    for (std::size_t first = 0; first < primitive.indices.size(); first += corners) {
        const std::uint32_t* const element = &primitive.indices[first];
        if (corners < 3 ? is_finite(primitive.positions[*element])
                        : length(area_vector(primitive.positions, element)) > 0) {
            return true;
        }
    }
    return false;
}

bool is_solid(const Material& material) {
    if (material.alpha_mode == AlphaMode::mask) return material.base_color.w >= material.alpha_cutoff;
    return material.alpha_mode == AlphaMode::opaque || material.base_color.w > 0;
}

/// From the middle on first, where the subject usually is.
template <class T>
bool is_uniform(const Image<T>& image) {
    const T* const first = image.values.data();
    const T* const middle = image.at(0, image.size.height / 2);
    return std::equal(middle + image.channels, first + image.values.size(), middle) &&
           std::equal(first, middle, first + image.channels);
}

/// Whether every pass shows only what stands behind the scene.
bool is_blank(const Frame& frame, const std::optional<Color>& background) {
    bool has_pass = false;
    const auto is_zero = [&](const auto& image) {
        if (image.empty()) return true;
        has_pass = true;
        return is_uniform(image) &&
               std::ranges::count(std::span(image.values).first(image.channels), 0) == image.channels;
    };
    const auto is_background = [&](const auto& image, const auto& encode) {
        if (!background || image.empty()) return is_zero(image);
        has_pass = true;
        return is_uniform(image) && std::ranges::all_of(std::array{0, 1, 2}, [&](int channel) {
                   return std::abs(image.values[channel] - encode(background->rgb[channel])) <= encode(1.F) / 255;
               });
    };
    return is_background(frame.color, [](float linear) { return 255 * exact_srgb_from_linear(linear); }) &&
           is_background(frame.linear, [](float linear) { return linear; }) && is_zero(frame.depth) &&
           is_zero(frame.distance) && is_zero(frame.normal) && is_zero(frame.id) && has_pass;
}

}  // namespace

EmptyPictureCheck::EmptyPictureCheck(const Scene& scene, const Options& options, bool is_framed)
    : size_(options.size), has_own_geometry_stage_(!options.vertex.empty() || !options.geometry.empty()) {
    if (const Color* const color = std::get_if<Color>(&options.background)) background_ = *color;
    std::vector<bool> is_seen(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh == none || is_seen[node.mesh]) continue;
        is_seen[node.mesh] = true;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            const Material& material = material_of(scene, primitive.material);
            has_elements_ = true;
            has_area_ = has_area_ || !primitive.morph_targets.empty() || covers_area(primitive);
            has_solid_material_ |= is_solid(material);
            has_one_sided_faces_ |= !material.double_sided;
        }
    }
    if (!is_framed) bounds_ = posed_bounds(scene, pose_scene(scene, options.time));
}

/// Where the corners of the bounds lie in the picture.
std::optional<std::string> EmptyPictureCheck::cause_in_view(const Camera& camera) const {
    if (bounds_.empty()) return std::nullopt;
    const View view(camera, size_, bounds_);
    std::array<int, 5> beyond{};  // how many are behind the eye, and past each side
    Bounds covered;
    for (int corner = 0; corner < 8; ++corner) {
        const auto end = [&](int axis) { return (corner >> axis & 1) != 0 ? bounds_.high[axis] : bounds_.low[axis]; };
        const Vec3d at = view.projection.point(view.space.from_world().point({end(0), end(1), end(2)}));
        const double scale = view.is_orthographic ? 1 : at.z;
        const double half_width = (size_.width / 2.0 + 1) * scale;
        const double half_height = (size_.height / 2.0 + 1) * scale;
        const std::array outside{at.z < 0, at.x<-half_width, at.x> half_width, at.y<-half_height, at.y> half_height};
        std::ranges::transform(beyond, outside, beyond.begin(), std::plus());
        covered.add(at / scale);
    }
    const Vec3d middle = bounds_.center();
    const std::string scene = formatted("the scene, which is {:.3g} across and centred on {:.6g},{:.6g},{:.6g},",
                                        length(bounds_.size()), middle.x + 0.0, middle.y + 0.0, middle.z + 0.0);
    if (beyond[0] == 8) return scene + " is behind the camera";
    if (std::ranges::count(beyond, 8) > 0) return scene + " is outside the camera's view";
    if (beyond[0] == 0 && std::max(covered.size().x, covered.size().y) < 1) return scene + " is smaller than a pixel";
    return std::nullopt;
}

std::optional<std::string> EmptyPictureCheck::cause(const Frame& frame, const Camera& camera) const {
    // Loading has warned of a scene without meshes.
    if (!has_elements_) return std::nullopt;
    const bool shows_nothing = is_blank(frame, background_);
    if (has_own_geometry_stage_)
        return shows_nothing ? std::optional("the shaders drew nothing in view") : std::nullopt;
    if (!has_area_) return "every triangle has no area, or a corner that is not a number";
    // These two hold before any background.
    std::optional<std::string> out_of_view = cause_in_view(camera);
    if (out_of_view && (shows_nothing || !out_of_view->ends_with("pixel"))) return out_of_view;
    if (!shows_nothing) return std::nullopt;
    if (!has_solid_material_) return "every material is wholly transparent";
    return formatted("what is in view is {}seen edge-on, transparent, {}or thinner than a pixel",
                     has_one_sided_faces_ ? "one-sided and faces away, or is " : "",
                     background_ ? "the colour of the background, " : "");
}

}  // namespace tondo
