#pragma once

#include "pipeline/pixel_format.hpp"
#include "shading/texture.hpp"

namespace tondo::gl {

/// The texels of a `Texture`, level by level and face by face, each laid out as a level of a `TextureStack` is. Row 0
/// is at v = 0.
class TextureStorage {
public:
    TextureStorage(Size size, Format format, int faces);

    Format format() const { return format_; }
    int faces() const { return faces_; }
    int level_count() const { return level_count_; }
    Size size(int level = 0) const { return {std::max(size_.width >> level, 1), std::max(size_.height >> level, 1)}; }
    /// In texels, from one row to the next.
    int pitch(int level = 0) const { return size(level).width + 2; }
    /// Either coordinate may be one beyond the level.
    float* texel(int level, int face, int x, int y);

    /// Each lane's texel, with the same freedom.
    template <IntLane Int>
    TONDO_KERNEL auto fetch(Like<Int> level, Like<Int> face, Int x, Like<Int> y) const {
        const Vec2<Int> bordered = sizes(level) + Int(2);
        const Int index = look_up(level_starts_, level) + (face * bordered.y + y + 1) * bordered.x + x + 1;
        return decode_texels(format_,
                             Gather<Int>(texel_words(format_) == 4 ? index << 2 : index).floats(words_.data()));
    }
    template <IntLane Int>
    TONDO_KERNEL Vec2<Int> sizes(Int level) const {
        return {max(Int(size_.width) >> level, 1), max(Int(size_.height) >> level, 1)};
    }

    /// Encodes `count` texels into a row, from `x` on.
    void put(int level, int face, int x, int y, const Vec4<Floats>& values, int count);

    /// To be called when the first level changes.
    void touch() { ready_levels_ = bordered_levels_ = 0; }
    /// Brings up to date what `sampler` reads. The borders serve only the sampler that came last.
    void prepare(const Sampler& sampler);
    /// For the kernels of shading/, if they can read it as `sampler` says.
    std::optional<TextureStack> as_stack(const Sampler& sampler) const;

private:
    int levels_for(const Sampler& sampler) const { return sampler.mip == MipFilter::off ? 1 : level_count_; }
    void shrink(int level);
    void make_border(int level);
    void join_faces(int level);

    Size size_;
    Format format_;
    int faces_;
    int level_count_;
    SmallTable<std::int32_t> level_starts_{};
    Buffer<float> words_;
    int ready_levels_ = 0;
    int bordered_levels_ = 0;
    Vec2<bool> border_repeats_{};
};

}  // namespace tondo::gl
