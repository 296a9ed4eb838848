#include "render/frame_passes.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "math/color.hpp"
#include "render/output_format.hpp"
#include "render/quantize.hpp"
#include "render/values.hpp"

namespace tondo {
namespace {

PassImage find_image(const Frame& frame, const PassChoice& pass, FileFormat format) {
    if (const auto* const name = std::get_if<std::string>(&pass)) {
        static const Image<float> nothing;
        const auto found = frame.light_paths.find(*name);
        return found == frame.light_paths.end() ? &nothing : &found->second;
    }
    // In the order of `Pass`.
    const std::array<PassImage, 16> images{
        color_forms_for(format).display ? PassImage(&frame.color) : PassImage(&frame.linear),
        &frame.depth,
        &frame.distance,
        &frame.normal,
        &frame.position,
        &frame.albedo,
        &frame.id,
        &frame.uv,
        &frame.luminance,
        &frame.chromaticity,
        &frame.bright,
        &frame.roughness,
        &frame.metallic,
        &frame.emission,
        &frame.occlusion,
        &frame.camera_normal};
    return images.at(static_cast<std::size_t>(std::get<Pass>(pass)));
}

bool is_any_of(const PassChoice& pass, std::initializer_list<PassChoice> passes) {
    return std::ranges::count(passes, pass) > 0;
}
bool is_light_path(const PassChoice& pass) { return std::holds_alternative<std::string>(pass); }

}  // namespace

std::vector<PassChoice> chosen_passes(const Options& options) {
    std::vector<PassChoice> passes = options.pass;
    if (std::ranges::none_of(passes, is_light_path)) {
        for (const LightPathPass& pass : options.lpe) passes.emplace_back(pass.name);
    }
    return passes;
}

ToneCurve tone_curve_of(const Options& options) {
    return options.tonemap.value_or(options.shading == Shading::unlit ? ToneCurve::none : ToneCurve::neutral);
}

float outline_width(const Options& options) {
    return static_cast<float>(options.outline.value_or(options.shading == Shading::toon ? 2 : 0));
}

PassImage image_of(const Frame& frame, const PassChoice& pass, FileFormat format) {
    const PassImage found = find_image(frame, pass, format);
    const auto check_shape = [&](const auto* image) {
        if (image->empty())
            fail<UsageError>("the frame was rendered without the {} pass that {} needs", spell(pass), name_of(format));
        if (const std::size_t channels = channels_of(pass).size();
            std::cmp_not_equal(image->channels, channels) || image->values.size() != image->size.area() * channels) {
            fail<UsageError>("the {} pass must have {} values a pixel", spell(pass), channels);
        }
    };
    std::visit(check_shape, found);
    return found;
}

std::vector<const char*> channels_of(const PassChoice& pass) {
    if (is_light_path(pass) || is_any_of(pass, {Pass::color, Pass::bright})) return {"R", "G", "B", "A"};
    if (is_any_of(pass, {Pass::depth, Pass::distance})) return {"Z"};
    if (is_any_of(pass, {Pass::id})) return {"id"};
    if (is_any_of(pass, {Pass::luminance, Pass::roughness, Pass::metallic, Pass::occlusion})) return {"Y"};
    return {"R", "G", "B"};
}

bool is_normal(const PassChoice& pass) { return is_any_of(pass, {Pass::normal, Pass::camera_normal}); }

bool is_picture(const PassChoice& pass) {
    return is_light_path(pass) || is_normal(pass) ||
           is_any_of(pass, {Pass::color, Pass::albedo, Pass::luminance, Pass::bright, Pass::emission});
}

Image<std::uint8_t> picture_of(const Image<float>& image, const PassChoice& pass, int channels, ToneCurve curve) {
    if (is_normal(pass)) return quantize_normals(image, channels);
    if (is_any_of(pass, {Pass::albedo})) return quantize_albedo(image, channels);
    return quantize_light(image, image.channels == 4 ? 4 : channels, curve);
}

void measure_color(Frame& frame) {
    if (frame.luminance.empty() && frame.chromaticity.empty()) return;
    for (std::size_t pixel = 0; pixel < frame.linear.size.area(); ++pixel) {
        const float* const rgb = &frame.linear.values[4 * pixel];
        const Vec3f xyz = xyz_from_rgb<float>({rgb[0], rgb[1], rgb[2]});
        const float sum = xyz.x + xyz.y + xyz.z;
        if (!frame.luminance.empty()) frame.luminance.values[pixel] = xyz.y;
        for (int axis = 0; axis < 3 && !frame.chromaticity.empty(); ++axis)
            frame.chromaticity.values[3 * pixel + axis] = sum > 0 ? xyz[axis] / sum : 0;
    }
}

}  // namespace tondo
