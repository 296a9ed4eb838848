#include "render/quantize.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "image/tone_curves.hpp"
#include "math/color.hpp"
#include "math/srgb.hpp"
#include "tondo/vector.hpp"

namespace tondo {
namespace {

constexpr std::size_t grain = 1 << 16;
constexpr int largest_16_bit = std::numeric_limits<std::uint16_t>::max();

/// The nearest code, where 1 is the largest. NaN gives 0.
template <class Code>
Code code_of(double fraction) {
    return static_cast<Code>(fraction > 0 ? std::lrint(std::min(fraction, 1.0) * std::numeric_limits<Code>::max()) : 0);
}

/// `to_fraction` maps each pixel into the unit cube.
template <class ToFraction>
Image<std::uint8_t> to_8_bits(const Image<float>& vectors, int channels, ToFraction to_fraction) {
    Image<std::uint8_t> image(vectors.size, channels);
    parallel_ranges(image.size.area(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t pixel = begin; pixel < end; ++pixel) {
            const float* source = &vectors.values[3 * pixel];
            const Vec3d fraction = to_fraction(Vec3d{source[0], source[1], source[2]});
            std::uint8_t* target = &image.values[channels * pixel];
            for (int axis = 0; axis < 3; ++axis) target[axis] = code_of<std::uint8_t>(fraction[axis]);
            if (channels == 4) target[3] = 255;
        }
    });
    return image;
}

template <class Sample, class ToCode>
Image<std::uint16_t> to_16_bits(const Image<Sample>& samples, ToCode to_code) {
    Image<std::uint16_t> image(samples.size, samples.channels);
    parallel_ranges(image.values.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            image.values[index] = static_cast<std::uint16_t>(to_code(samples.values[index]));
        }
    });
    return image;
}

/// The largest number of two significant digits that is at most `value`.
double round_down(double value) {
    const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
    return std::floor(value / unit) * unit;
}

}  // namespace

Image<std::uint8_t> quantize_normals(const Image<float>& normals, int channels) {
    return to_8_bits(normals, channels, [](Vec3d normal) { return normal == Vec3d{} ? normal : normal * 0.5 + 0.5; });
}

Image<std::uint8_t> quantize_albedo(const Image<float>& albedo, int channels) {
    return to_8_bits(albedo, channels, [](Vec3d rgb) {
        return Vec3d{exact_srgb_from_linear(rgb.x), exact_srgb_from_linear(rgb.y), exact_srgb_from_linear(rgb.z)};
    });
}

Image<std::uint8_t> quantize_light(const Image<float>& light, int channels, ToneCurve curve) {
    Image<std::uint8_t> image(light.size, channels);
    parallel_ranges(image.size.area(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t pixel = begin; pixel < end; ++pixel) {
            const float* const source = &light.values[light.channels * pixel];
            const float alpha = light.channels == 4 ? source[3] : 1;
            const Vec3f color = light.channels > 1 ? Vec3f{source[0], source[1], source[2]} : splat(source[0]);
            const Vec3f shown = apply_tone_curve(curve, color / max(alpha, 1e-20F));
            const std::int32_t bytes =
                pack_bytes(srgb_level(shown.x), srgb_level(shown.y), srgb_level(shown.z), linear_level(alpha));
            std::memcpy(&image.values[channels * pixel], &bytes, channels);
        }
    });
    return image;
}

Image<std::uint16_t> quantize_lengths(const Image<float>& lengths, double scale) {
    float longest = 0;
    for (const float length : lengths.values) longest = std::max(longest, length);
    if (std::rint(longest * scale) > largest_16_bit) {
        fail(
            "{:g} times the depth scale of {:g} is over {}, the most that 16 bits hold; use --depth-scale {:g} or "
            "less, or write exr or npy",
            longest, scale, largest_16_bit, round_down(largest_16_bit / double{longest}));
    }
    // A surface too near to round to 1 must not read as no surface.
    return to_16_bits(lengths, [&](float length) { return length > 0 ? std::max(1L, std::lrint(length * scale)) : 0; });
}

Image<std::uint16_t> quantize_ids(const Image<std::uint32_t>& ids) {
    if (const std::uint32_t largest = std::ranges::max(ids.values); largest > largest_16_bit) {
        fail("the id {} is over {}, the most that 16 bits hold; write exr or npy", largest, largest_16_bit);
    }
    return to_16_bits(ids, [](std::uint32_t id) { return id; });
}

Image<std::uint16_t> quantize_shares(const Image<float>& shares) {
    return to_16_bits(shares, [](float value) { return code_of<std::uint16_t>(value); });
}

Image<std::uint16_t> quantize_uvs(const Image<float>& uvs) {
    return to_16_bits(uvs,
                      [](float value) { return code_of<std::uint16_t>(value == 1 ? 1 : value - std::floor(value)); });
}

}  // namespace tondo
