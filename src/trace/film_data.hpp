#pragma once

// The sums that a film keeps, and the arithmetic on them.

#include <span>

#include "math/color.hpp"
#include "math/sequence.hpp"

namespace tondo {

/// What one sample has found.
struct FilmSample {
    Vec3f radiance{};
    float coverage = 1;
    Vec3f sky{};
};

struct FilmPixel {
    Vec3f color{};
    float hits = 0;
    Vec3f sky{};
    float squares = 0;  ///< Of each sample's brightness.

    TONDO_KERNEL void add(const FilmSample& sample) {
        hits += sample.coverage;
        const float brightness = mean_of(sample.radiance + sample.sky);
        if (!(brightness < 1e15F)) return;
        color = color + sample.radiance;
        sky = sky + sample.sky;
        squares += square(brightness);
    }
    TONDO_KERNEL void add(const FilmPixel& other) {
        *this = {color + other.color, hits + other.hits, sky + other.sky, squares + other.squares};
    }
};

/// What the denoiser is told.
struct FilmGuides {
    Vec3f albedo{}, normal{};
    float count = 0;

    TONDO_KERNEL static FilmGuides of(const Vec3f& color, const Vec3f& facing) {
        return {{saturate(color.x), saturate(color.y), saturate(color.z)}, facing, 1};
    }
    TONDO_KERNEL void add(const FilmGuides& other) {
        *this = {albedo + other.albedo, normal + other.normal, count + other.count};
    }
};

/// Pixels that are sampled together, row by row.
struct FilmBlock {
    static constexpr int side = 4;
    static constexpr int pixel_count = side * side;

    Vec2<int> corner;
    int samples = 0;
    float brightness = 0;  ///< The mean of the samples that hit something.
    float noise = 0;       ///< About the error in display values, from 0 to 1.

    TONDO_KERNEL Vec2<int> pixel_at(int index) const { return corner + Vec2<int>{index % side, index / side}; }

    /// Counts `more` samples, which the sums of its `pixels` have.
    TONDO_KERNEL void close(const FilmPixel* pixels, int more, float exposure) {
        samples += more;
        const float share = 1 / to_float(samples);
        float light = 0;
        float hits = 0;
        float variance = 0;
        for (const FilmPixel& pixel : std::span(pixels, pixel_count)) {
            light += mean_of(pixel.color);
            hits += pixel.hits;
            const float mean = mean_of(pixel.color + pixel.sky) * share * exposure;
            const float alpha = pixel.hits * share;
            // Display values go as the square root in the dark, and more slowly once the tone curve bends.
            const float slope2 = 0.25F / (0.01F + mean + mean * mean * mean);
            variance += (pixel.squares * share * exposure * exposure - mean * mean) * slope2 + alpha * (1 - alpha);
        }
        brightness = hits > 0 ? light / hits : 0;
        noise = sqrt(max(0.F, variance) * share / pixel_count);
    }
};

/// Of a pixel's sequence.
TONDO_KERNEL std::int32_t pixel_seed(std::int32_t seed, const Vec2<int>& pixel) {
    return hash(seed, pixel.y << 16 | pixel.x);
}

}  // namespace tondo
