#include "prepare/environment.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "image/decode.hpp"
#include "image/resample.hpp"
#include "prepare/modes.hpp"
#include "prepare/prefilter.hpp"
#include "prepare/sky_sun.hpp"
#include "prepare/studio.hpp"

namespace tondo {
namespace {

/// With a border that wraps around the sides and repeats the poles.
Buffer<RadianceTexel> bordered_texels(const Image<float>& panorama) {
    const auto [width, height] = panorama.size;
    Buffer<RadianceTexel> texels(Size{width + 2, height + 2}.area());
    parallel_for(height + 2, [&](std::size_t row) {
        const int y = std::clamp(static_cast<int>(row) - 1, 0, height - 1);
        RadianceTexel* const first = &texels[row * (width + 2) + 1];
        for (int x = 0; x < width; ++x) {
            const float* const rgb = panorama.at(x, y);
            first[x] = RadianceTexel::of({rgb[0], rgb[1], rgb[2]});
        }
        first[-1] = first[width - 1];
        first[width] = first[0];
    });
    return texels;
}

/// Fills an octahedral map with the panorama as it is.
void project_panorama(const Image<float>& panorama, int side, RadianceTexel* map) {
    const Buffer<RadianceTexel> texels = bordered_texels(panorama);
    const EnvironmentData source{.tint = {1, 1, 1}, .panorama = texels.data(), .panorama_size = panorama.size};
    parallel_for(side + 1, [&](std::size_t row) {
        for (int x = 0; x <= side; x += lane_count) {
            const Vec2<Floats> texel{to_float(min(lane_indices() + x, side)), static_cast<float>(row)};
            const Vec3<LaneArray<float>> radiance =
                each(background_radiance(source, direction_from_octahedral(texel / to_float(side))), lanes_of<float>);
            for (int lane = 0; lane < lane_count && x + lane <= side; ++lane) {
                map[row * (side + 1) + x + lane] = RadianceTexel::of(lane_of(radiance, lane));
            }
        }
    });
}

}  // namespace

Image<float> read_radiance(const std::filesystem::path& path) {
    constexpr float brightest = 1e12F;
    const SharedBytes file = read_file(path);
    Image<float> image = within(path.string(), [&] { return decode_linear(file.bytes); });
    for (float& value : image.values) value = clamp(value, 0, brightest);
    return image;
}

Environment::Environment(const Options& options, bool has_own_light) {
    const auto intensity = static_cast<float>(options.env_intensity);
    data_.tint = splat(intensity);
    const Transform turn =
        Transform::rotation({0, 1, 0}, -options.env_rotation) * rotation_between(options.world_up, Axis::y);
    data_.map_from_world = Affine(turn);
    data_.world_from_map = Affine(turn.inverse());
    if (const auto* const color = std::get_if<Color>(&options.env)) {
        data_.tint = color->rgb * intensity;
    } else if (const auto* const path = std::get_if<std::filesystem::path>(&options.env)) {
        use_panorama(read_radiance(*path), options);
    } else if (const auto preset = std::get<EnvironmentPreset>(options.env);
               preset == EnvironmentPreset::studio || (preset == EnvironmentPreset::automatic && !has_own_light)) {
        use_panorama(studio_panorama(), options);
    } else {
        data_.tint = {};
    }
}

void Environment::use_panorama(const Image<float>& panorama, const Options& options) {
    const bool is_sampled = traces_light(options.mode) || options.ground;
    if (is_sampled || options.background == BackgroundChoice(BackgroundPreset::env)) {
        panorama_ = bordered_texels(panorama);
        data_.panorama = panorama_.data();
        data_.panorama_size = panorama.size;
    }
    if (is_sampled) sky_ = SkyStorage(panorama);
    if (!traces_from_eye(options.mode)) prefilter(panorama, options.shadows && options.mode == Mode::raster);
}

void Environment::prefilter(const Image<float>& panorama, bool takes_sun) {
    // A level is as fine as its lobe needs, or as the panorama is.
    constexpr std::array<int, EnvironmentData::level_count> most_texels{1280, 256, 128, 64, 48, 32, 32, 32, 32, 32, 32};
    const int width = std::clamp(panorama.size.width, 256, 2048);
    std::int32_t texel_count = 0;
    for (int level = 0; level < EnvironmentData::level_count; ++level) {
        const int texels = std::min(most_texels[level], level == 0 ? width * 3 / 4 : width * 3 / 8);
        // An even side puts texels on the folds of the octahedron.
        data_.level_sides[level] = (texels - 1) & ~1;
        data_.level_starts[level] = texel_count;
        texel_count += square(data_.level_sides[level] + 1);
    }
    levels_.resize(texel_count);
    data_.levels = levels_.data();

    Image<float> sharp = resample(panorama, {width, width / 2});
    if (takes_sun) sun_ = take_sun(sharp);
    if (sun_) {
        sun_->light.color = sun_->light.color * data_.tint;
        sun_->backward = convert<double>(data_.world_from_map.vector(convert<float>(sun_->backward)));
    }
    project_panorama(sharp, data_.level_sides[0], levels_.data());
    const SkyTree sky(resample(sharp, width >= 512 ? Size{512, 256} : Size{256, 128}));
    for (int level = 1; level < EnvironmentData::level_count; ++level) {
        sky.convolve(to_float(level) / (EnvironmentData::level_count - 1), data_.level_sides[level],
                     &levels_[data_.level_starts[level]]);
    }
}

}  // namespace tondo
