#include "realtime/finish.hpp"

#include "base/parallel.hpp"
#include "image/tone_curves.hpp"
#include "math/rows.hpp"
#include "realtime/locate.hpp"

namespace tondo {
namespace {

struct Premultiplied {
    Vec3<Floats> color{0, 0, 0};
    Floats alpha = 0;

    TONDO_KERNEL void add(const Vec3<Floats>& straight, Floats weight) {
        color = select(weight > 0, color + straight * weight, color);
        alpha += weight;
    }
};

/// Blends front to back, for each sample on its own, and takes the mean.
template <int Samples>
TONDO_KERNEL Premultiplied composite(const Layers& layers, int block) {
    std::array<Floats, Samples> unhidden;
    unhidden.fill(1.F / Samples);
    Premultiplied pixel;
    for (int index = layers.first_blended(block); index != none; index = layers[index].next) {
        const Layer& layer = layers[index];
        Floats weight = 0;
        for (int sample = 0; sample < Samples; ++sample) {
            const Floats hidden = select(layer.covers(sample), unhidden[sample] * layer.color.w, Floats(0));
            weight += hidden;
            unhidden[sample] -= hidden;
        }
        pixel.add(layer.color.xyz(), weight);
    }
    for (int index = layers.first_opaque(block); index != none; index = layers[index].next) {
        const Layer& layer = layers[index];
        Floats weight = 0;
#pragma GCC unroll 4
        for (int sample = 0; sample < Samples; ++sample)
            weight = select(layer.covers(sample), weight + unhidden[sample], weight);
        pixel.add(layer.color.xyz(), weight);
    }
    pixel.alpha = min(pixel.alpha, 1.F);
    return pixel;
}

TONDO_KERNEL Ints display_bytes(const Vec3<Floats>& color, Floats alpha) {
    return pack_bytes(srgb_level(color.x), srgb_level(color.y), srgb_level(color.z), linear_level(alpha));
}

class TileFinisher {
public:
    TileFinisher(const SceneView& seen, const Tile& tile, const Finish& finish, Frame& frame)
        : seen_(seen), tile_(tile), finish_(finish), frame_(frame), corner_(tile.corner - seen.grid.picture().corner) {}

    template <int Samples>
    void finish(const Layers& layers) const {
        const Backdrop& backdrop = finish_.backdrop;
        const bool is_plain = !backdrop.is_environment && backdrop.photograph == nullptr && frame_.linear.empty();
        const Ints plain_bytes = backdrop.color ? display_bytes(spread<Floats>(*backdrop.color), 1) : Ints(0);
        if (!frame_.linear.empty()) prefetch(frame_.linear);
        tile_.for_each_block([&](int block) __attribute__((always_inline)) {
            const Floats shadow = shadow_behind(block);
            if (is_plain && all(shadow == 0) && layers.first_opaque(block) == none &&
                layers.first_blended(block) == none) {
                write_display(block, plain_bytes);
            } else {
                Premultiplied pixel = composite<Samples>(layers, block);
                if (finish_.ground) pixel.alpha = mix(pixel.alpha, Floats(1), shadow);
                if (backdrop.is_environment && any(pixel.alpha < 1))
                    pixel = {pixel.color + sky_behind(block) * (1 - pixel.alpha), 1};
                finish_block(block, pixel);
            }
        });
    }

    void finish(const Image<float>& color, const Image<float>& sky) const {
        prefetch(color);
        tile_.for_each_block([&](int block) {
            const Vec4<Floats> rgba = read_block(color, block);
            const Floats shadow = shadow_behind(block);
            finish_block(block, sky.empty()
                                    ? Premultiplied{rgba.xyz(), mix(rgba.w, Floats(1), shadow)}
                                    : Premultiplied{rgba.xyz() + read_block(sky, block).xyz() * (1 - shadow), 1});
        });
    }

private:
    TONDO_KERNEL void prefetch(const Image<float>& image) const {
        prefetch_rows(image.at(corner_.x, corner_.y), image.channels * tile_.size.width, tile_.size.height,
                      std::ptrdiff_t{image.channels} * image.size.width);
    }

    TONDO_KERNEL Floats shadow_behind(int block) const {
        return finish_.ground ? finish_.ground->shadow_at(pixel_centers(tile_, block)) : 0;
    }

    TONDO_KERNEL void finish_block(int block, Premultiplied pixel) const {
        const Backdrop& backdrop = finish_.backdrop;
        pixel.color = pixel.color * finish_.exposure;
        const bool is_backed = backdrop.color || backdrop.photograph != nullptr;
        const Floats alpha = is_backed ? 1 : pixel.alpha;
        const bool is_covered = all(pixel.alpha == 1);
        Vec3<Floats> behind{0, 0, 0};
        if (is_backed && !is_covered) behind = picture_behind(block) * (1 - pixel.alpha);

        if (!frame_.linear.empty()) write_linear(block, pixel.color + behind, alpha);
        if (frame_.color.empty()) return;
        const Vec3<Floats> straight = is_covered ? pixel.color : pixel.color * (1 / max(pixel.alpha, 1e-20F));
        const Vec3<Floats> shown = apply_tone_curve(finish_.tone_curve, straight);
        write_display(block, display_bytes(is_backed ? shown * pixel.alpha + behind : shown, alpha));
    }

    Vec3<Floats> sky_behind(int block) const {
        const Vec2<Floats> pixel = pixel_centers(tile_, block);
        const Vec3<Floats> direction = seen_.view.is_orthographic
                                           ? spread<Floats>(convert<float>(seen_.view.forward))
                                           : seen_.unprojection.vector<Floats>({pixel.x, pixel.y, 1});
        return background_radiance(seen_.scene.environment().data(), direction);
    }

    Vec3<Floats> picture_behind(int block) const {
        const Backdrop& backdrop = finish_.backdrop;
        return backdrop.color ? spread<Floats>(*backdrop.color) : read_block(*backdrop.photograph, block).xyz();
    }

    /// Channels that the image lacks are 0.
    TONDO_KERNEL Vec4<Floats> read_block(const Image<float>& image, int block) const {
        if (image.channels == 4 && is_whole(block)) {
            const Vec2<int> at = corner_ + Tile::offset_of(block);
            return Gather<Ints>((lane_rows() * image.size.width + lane_columns()) << 2).floats(image.at(at.x, at.y));
        }
        std::array<std::array<float, lane_count>, 4> channels{};
        for_each_pixel(block, [&](int lane, int x, int y) {
            for (int channel = 0; channel < image.channels; ++channel)
                channels[channel][lane] = image.at(x, y)[channel];
        });
        return {load(channels[0].data()), load(channels[1].data()), load(channels[2].data()), load(channels[3].data())};
    }

    TONDO_KERNEL bool is_whole(int block) const {
        const Vec2<int> offset = Tile::offset_of(block);
        return offset.x + block_width <= tile_.size.width && offset.y + block_height <= tile_.size.height;
    }

    /// Calls `visit(lane, x, y)` for the block's pixels that are in the picture.
    template <class Visit>
    TONDO_KERNEL void for_each_pixel(int block, const Visit& visit) const {
        const Vec2<int> offset = Tile::offset_of(block);
        for (int row = 0; row < std::min(block_height, tile_.size.height - offset.y); ++row) {
            for (int column = 0; column < std::min(block_width, tile_.size.width - offset.x); ++column) {
                visit(row * block_width + column, corner_.x + offset.x + column, corner_.y + offset.y + row);
            }
        }
    }

    TONDO_KERNEL void write_display(int block, Ints bytes) const {
        const Vec2<int> offset = Tile::offset_of(block);
        if (is_whole(block)) [[likely]] {
            store_block(frame_.color.at(corner_.x + offset.x, corner_.y + offset.y),
                        std::ptrdiff_t{4} * frame_.color.size.width, bytes);
            return;
        }
        const LaneArray<std::int32_t> pixels = bytes;
        for_each_pixel(block,
                       [&](int lane, int x, int y) { std::memcpy(frame_.color.at(x, y), &pixels.values[lane], 4); });
    }

    TONDO_KERNEL void write_linear(int block, const Vec3<Floats>& color, Floats alpha) const {
        std::array<Vec4f, lane_count> pixels;
        store_rows(&pixels[0].x, 4, {color.x, color.y, color.z, alpha});
        if (!is_whole(block))
            return for_each_pixel(block, [&](int lane, int x, int y) {
                std::memcpy(frame_.linear.at(x, y), &pixels[lane], sizeof(Vec4f));
            });
        const Vec2<int> at = corner_ + Tile::offset_of(block);
#pragma GCC unroll 4
        for (int row = 0; row < block_height; ++row)
            std::memcpy(frame_.linear.at(at.x, at.y + row), &pixels[row * block_width], block_width * sizeof(Vec4f));
    }

    const SceneView& seen_;
    const Tile& tile_;
    const Finish& finish_;
    Frame& frame_;
    Vec2<int> corner_;  ///< The tile's, counted from the picture's.
};

}  // namespace

void finish_tile(const SceneView& seen, const Tile& tile, const Layers& layers, const Finish& finish, Frame& frame) {
    const TileFinisher finisher(seen, tile, finish, frame);
    with_sample_count(seen.grid.samples(), [&]<int Samples>() { finisher.finish<Samples>(layers); });
}

void finish_picture(const SceneView& seen, const Image<float>& color, const Image<float>& sky, const Finish& finish,
                    Frame& frame) {
    parallel_for(seen.grid.tile_count(), [&](std::size_t index) {
        const Tile tile = seen.grid.tile(static_cast<int>(index));
        TileFinisher(seen, tile, finish, frame).finish(color, sky);
    });
}

}  // namespace tondo
