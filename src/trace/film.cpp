#include "trace/film.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "math/color.hpp"

namespace tondo {

Film::Film(Size size, const Contents& contents, int pictures) : size_(size), contents_(contents) {
    constexpr int tile_side = 4 * FilmBlock::side;
    for (int top = 0; top < size.height; top += tile_side) {
        for (int left = 0; left < size.width; left += tile_side) {
            for (int y = top; y < std::min(top + tile_side, size.height); y += FilmBlock::side) {
                for (int x = left; x < std::min(left + tile_side, size.width); x += FilmBlock::side)
                    blocks.push_back({{x, y}});
            }
        }
    }
    picture_blocks_ = blocks.size();
    blocks.resize(picture_blocks_ * pictures);
    for (std::size_t block = picture_blocks_; block < blocks.size(); ++block)
        blocks[block] = blocks[block - picture_blocks_];
}

void Film::clear() {
    pixels.assign(blocks.size() * FilmBlock::pixel_count, {});
    guides.assign(contents_.guides ? pixels.size() : 0, {});
    light_paths.assign(pixels.size() * contents_.light_paths, {});
}

Radiance Film::develop(int picture) const {
    Radiance means{.color = {size_, 4},
                   .sky = {contents_.sky ? size_ : Size{}, 3},
                   .albedo = {contents_.guides ? size_ : Size{}, 3},
                   .normal = {contents_.guides ? size_ : Size{}, 3}};
    for (int pass = 0; pass < contents_.light_paths; ++pass) means.light_paths.emplace_back(size_, 4);

    const auto develop_pixel = [&](std::size_t index, int x, int y, float samples) {
        const FilmPixel& pixel = pixels[index];
        const auto put = [&](Image<float>& image, const Vec3f& sum) {
            float* const values = image.at(x, y);
            for (int channel = 0; channel < 3; ++channel) values[channel] = sum[channel] / samples;
            if (image.channels == 4) values[3] = pixel.hits / samples;
        };
        put(means.color, pixel.color);
        if (contents_.sky) put(means.sky, pixel.sky);
        if (contents_.guides) {
            const auto& [albedo, normal, count] = guides[index];
            put(means.albedo, albedo * (samples / std::max(count, 1.F)));
            put(means.normal, normal * (samples / std::max(count, 1.F)));
        }
        for (int pass = 0; pass < contents_.light_paths; ++pass) {
            put(means.light_paths[pass], light_paths[index * contents_.light_paths + pass]);
            if (contents_.sky) means.light_paths[pass].at(x, y)[3] = 1;
        }
    };
    parallel_ranges(picture_blocks_, 256, [&](std::size_t begin, std::size_t end) {
        const std::size_t first = picture * picture_blocks_;
        for (std::size_t index = (first + begin) * FilmBlock::pixel_count;
             index < (first + end) * FilmBlock::pixel_count; ++index) {
            const FilmBlock& block = blocks[index / FilmBlock::pixel_count];
            const auto [x, y] = block.pixel_at(static_cast<int>(index % FilmBlock::pixel_count));
            if (x < size_.width && y < size_.height)
                develop_pixel(index, x, y, static_cast<float>(std::max(block.samples, 1)));
        }
    });
    return means;
}

}  // namespace tondo
