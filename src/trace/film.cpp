#include "trace/film.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "math/color.hpp"

namespace tondo {

Film::Film(Size size, const Contents& contents) : size_(size), contents_(contents) {
    constexpr int tile_side = 4 * block_side;
    for (int top = 0; top < size.height; top += tile_side) {
        for (int left = 0; left < size.width; left += tile_side) {
            for (int y = top; y < std::min(top + tile_side, size.height); y += block_side) {
                for (int x = left; x < std::min(left + tile_side, size.width); x += block_side)
                    blocks_.push_back({{x, y}});
            }
        }
    }
    pixels_.resize(blocks_.size() * block_pixels);
    guides_.resize(contents.guides ? pixels_.size() : 0);
    light_paths_.resize(pixels_.size() * contents.light_paths);
}

void Film::close_block(int index, int samples, float exposure) {
    Block& block = blocks_[index];
    block.samples += samples;
    const float share = 1 / static_cast<float>(block.samples);
    float light = 0;
    float hits = 0;
    float variance = 0;
    for (const Pixel& pixel :
         std::span(pixels_).subspan(static_cast<std::size_t>(index) * block_pixels, block_pixels)) {
        light += mean_of(pixel.color);
        hits += pixel.hits;
        const float mean = mean_of(pixel.color + pixel.sky) * share * exposure;
        const float alpha = pixel.hits * share;
        // Display values go as the square root in the dark, and more slowly once the tone curve bends.
        const float slope2 = 0.25F / (0.01F + mean + mean * mean * mean);
        variance += (pixel.squares * share * exposure * exposure - mean * mean) * slope2 + alpha * (1 - alpha);
    }
    block.brightness = hits > 0 ? light / hits : 0;
    block.noise = std::sqrt(std::max(0.F, variance) * share / block_pixels);
}

Radiance Film::develop() const {
    Radiance means{.color = {size_, 4},
                   .sky = {contents_.sky ? size_ : Size{}, 3},
                   .albedo = {contents_.guides ? size_ : Size{}, 3},
                   .normal = {contents_.guides ? size_ : Size{}, 3}};
    for (int pass = 0; pass < contents_.light_paths; ++pass) means.light_paths.emplace_back(size_, 4);

    const auto develop_pixel = [&](std::size_t index, int x, int y, float samples) {
        const Pixel& pixel = pixels_[index];
        const auto put = [&](Image<float>& image, const Vec3f& sum) {
            float* const values = image.at(x, y);
            for (int channel = 0; channel < 3; ++channel) values[channel] = sum[channel] / samples;
            if (image.channels == 4) values[3] = pixel.hits / samples;
        };
        put(means.color, pixel.color);
        if (contents_.sky) put(means.sky, pixel.sky);
        if (contents_.guides) {
            const auto& [albedo, normal, count] = guides_[index];
            put(means.albedo, albedo * (samples / std::max(count, 1.F)));
            put(means.normal, normal * (samples / std::max(count, 1.F)));
        }
        for (int pass = 0; pass < contents_.light_paths; ++pass) {
            put(means.light_paths[pass], light_paths_[index * contents_.light_paths + pass]);
            if (contents_.sky) means.light_paths[pass].at(x, y)[3] = 1;
        }
    };
    parallel_ranges(blocks_.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin * block_pixels; index < end * block_pixels; ++index) {
            const Block& block = blocks_[index / block_pixels];
            const int x = block.corner.x + static_cast<int>(index % block_side);
            const int y = block.corner.y + static_cast<int>(index / block_side % block_side);
            if (x < size_.width && y < size_.height)
                develop_pixel(index, x, y, static_cast<float>(std::max(block.samples, 1)));
        }
    });
    return means;
}

}  // namespace tondo
