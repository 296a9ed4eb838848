#include "pipeline/texture_storage.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "pipeline/cube.hpp"
#include "pipeline/filter.hpp"

namespace tondo::gl {
namespace {

constexpr std::size_t overread = 4;

Vec2<bool> repeats(const Sampler& sampler) { return {sampler.wrap_u == Wrap::repeat, sampler.wrap_v == Wrap::repeat}; }

}  // namespace

TextureStorage::TextureStorage(Size size, Format format, int faces)
    : size_(size),
      format_(format),
      faces_(faces),
      level_count_(std::bit_width(static_cast<unsigned>(std::max(size.width, size.height)))) {
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > limits::texture_side) {
        fail("a texture cannot be {}x{}: its sides are 1 to {}", size.width, size.height, limits::texture_side);
    }
    std::size_t texels = 0;
    for (int level = 0; level < level_count_; ++level) {
        level_starts_[level] = static_cast<std::int32_t>(texels);
        texels += Size{pitch(level), this->size(level).height + 2}.area() * faces;
    }
    if (texels * texel_words(format) > std::numeric_limits<std::int32_t>::max()) {
        fail("a cube of side {} would take more than 8 GiB in this format", size.width);
    }
    words_.resize(texels * texel_words(format) + overread);
    std::fill(words_.data(), texel(0, faces, -1, -1), 0);
}

float* TextureStorage::texel(int level, int face, int x, int y) {
    const std::ptrdiff_t row = face * (size(level).height + 2) + y + 1;
    return words_.data() + (level_starts_[level] + row * pitch(level) + x + 1) * texel_words(format_);
}

void TextureStorage::put(int level, int face, int x, int y, const Vec4<Floats>& values, int count) {
    const Vec4<Floats> encoded = encode_texels(format_, values);
    const std::array<LaneArray<float>, 4> words{encoded.x, encoded.y, encoded.z, encoded.w};
    float* next = texel(level, face, x, y);
    if (texel_words(format_) == 1) {
        std::copy_n(words[0].values.begin(), count, next);
        return;
    }
    for (int lane = 0; lane < count; ++lane) {
        for (const LaneArray<float>& word : words) *next++ = word[lane];
    }
}

/// A texel is the finer level filtered at its centre: the mean of four, where the sides are even.
void TextureStorage::shrink(int level) {
    const auto [width, height] = size(level);
    const LevelFilter filter{*this, {Edge::clamp, Edge::clamp}};
    parallel_ranges(static_cast<std::size_t>(faces_) * height, 32, [&](std::size_t begin, std::size_t end) {
        for (int row = static_cast<int>(begin); row < static_cast<int>(end); ++row) {
            for (int x = 0; x < width; x += twin_lane_count) {
                const TwinInts columns = TwinInts(lane_indices(), lane_indices() + lane_count) + x;
                const TexturePlace place{.face = row / height,
                                         .uv = {(to_float(columns) + 0.5F) / to_float(width),
                                                (to_float(row % height) + 0.5F) / to_float(height)}};
                const Vec4<TwinFloats> texels = filter.at(place, level - 1, TwinMask(false));
                for (int start = x; const auto half : {&TwinFloats::first, &TwinFloats::second}) {
                    if (start >= width) break;
                    put(level, row / height, start, row % height,
                        {texels.x.*half, texels.y.*half, texels.z.*half, texels.w.*half},
                        std::min(lane_count, width - start));
                    start += lane_count;
                }
            }
        }
    });
}

void TextureStorage::make_border(int level) {
    const auto [width, height] = size(level);
    for (int y = 0; y < height; ++y) {
        *texel(level, 0, -1, y) = *texel(level, 0, border_repeats_.x ? width - 1 : 0, y);
        *texel(level, 0, width, y) = *texel(level, 0, border_repeats_.x ? 0 : width - 1, y);
    }
    std::copy_n(texel(level, 0, -1, border_repeats_.y ? height - 1 : 0), pitch(level), texel(level, 0, -1, -1));
    std::copy_n(texel(level, 0, -1, border_repeats_.y ? 0 : height - 1), pitch(level), texel(level, 0, -1, height));
}

/// Fills each face's border from its neighbours.
void TextureStorage::join_faces(int level) {
    const int side = size(level).width;
    const auto copy_in = [&](int face, int x, int y) {
        const Vec3f direction = cube_direction(face, (Vec2f{to_float(x), to_float(y)} + 0.5F) / to_float(side));
        const CubeFace<float> other(direction);
        const Vec2<int> at = convert<int>(other.uv(direction) * to_float(side));
        std::copy_n(texel(level, other.index(), clamp(at.x, 0, side - 1), clamp(at.y, 0, side - 1)),
                    texel_words(format_), texel(level, face, x, y));
    };
    for (int face = 0; face < cube_faces; ++face) {
        for (int along = -1; along <= side; ++along) {
            for (const int beyond : {-1, side}) {
                copy_in(face, along, beyond);
                copy_in(face, beyond, along);
            }
        }
    }
}

void TextureStorage::prepare(const Sampler& sampler) {
    if (faces_ == 1 && repeats(sampler) != std::exchange(border_repeats_, repeats(sampler))) bordered_levels_ = 0;
    for (; ready_levels_ < levels_for(sampler); ++ready_levels_) {
        if (ready_levels_ > 0) shrink(ready_levels_);
    }
    for (; bordered_levels_ < ready_levels_; ++bordered_levels_) {
        if (faces_ == cube_faces) {
            join_faces(bordered_levels_);
        } else if (has_byte_channels(format_)) {
            make_border(bordered_levels_);
        }
    }
}

std::optional<TextureStack> TextureStorage::as_stack(const Sampler& sampler) const {
    if (faces_ != 1 || !has_byte_channels(format_) || sampler.border || repeats(sampler) != border_repeats_) {
        return std::nullopt;
    }
    return TextureStack{.texels = reinterpret_cast<const std::int32_t*>(words_.data()),
                        .words = format_ == Format::rgba8 ? TexelWords::data : TexelWords::color,
                        .sampler = {sampler.wrap_u, sampler.wrap_v, sampler.magnify, sampler.minify, sampler.mip},
                        .size = size_,
                        .level_count = levels_for(sampler),
                        .level_starts = level_starts_};
}

}  // namespace tondo::gl
