#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "shading/material_data.hpp"

namespace tondo {

/// The texels of one `TextureStack`.
class StackStorage {
public:
    /// The border repeats the far edge along an axis that repeats, and otherwise the near one.
    StackStorage(Size size, TexelWords words, bool repeats_u, bool repeats_v);

    /// Takes one row of a map's image. Different maps may be written at the same time.
    void write_row(Map map, int y, std::span<const std::uint8_t> rgba);
    /// Makes the borders and the smaller levels, once every row is written.
    void finish();

    TextureStack view(const Sampler& sampler) const;

private:
    Size level_size(int level) const;
    /// Either coordinate may be one beyond the level.
    std::int32_t* texel(int level, int x, int y);
    void make_border(int level);
    template <TexelWords Words>
    void shrink_row(int level, int y);

    TextureStack stack_;
    bool repeats_u_;
    bool repeats_v_;
    Buffer<std::int32_t> texels_;
    std::vector<std::mutex> row_locks_;  ///< Until it is finished.
};

}  // namespace tondo
