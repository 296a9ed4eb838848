#pragma once

#include "pipeline/pass.hpp"

namespace tondo::gl {

bool writes_stencil(const Draw& draw);

/// The depth and stencil tests, on copies of one tile's values that are laid out block by block.
class DepthStencil {
public:
    void load(const RasterPass& pass, const Tile& tile);
    /// Writes back what the draw may have changed.
    void store() const;
    bool has_effect() const { return compare_ != Compare::always || writes_depth_ || uses_stencil_; }

    /// Returns the lanes that pass, and updates the block.
    TONDO_KERNEL Mask test(int block, Mask lanes, Floats depth, bool is_back) {
        return test(lanes, depth, Mask(is_back), &depths_[block * lane_count], &stencils_[block * lane_count]);
    }
    /// The same for pixels anywhere, none of them twice. A place is a block's number times its lanes, plus a lane.
    LaneBits test_scattered(Ints places, LaneBits lanes, Floats depth, Mask is_back);
    /// Leaves out lanes that would fail the tests without effect, and changes nothing.
    TONDO_KERNEL Mask preview(int block, Mask lanes, Floats depth) const {
        return depth_ && !uses_stencil_ ? lanes && passes(compare_, depth, tondo::load(&depths_[block * lane_count]))
                                        : lanes;
    }

private:
    TONDO_KERNEL Mask test(Mask lanes, Floats depth, Mask is_back, float* depths, float* stencils) const {
        const Floats stored = tondo::load(depths);
        Mask passed = lanes && passes(compare_, depth, stored);
        if (uses_stencil_) [[unlikely]] {
            passed = test_stencil(lanes, passed, is_back, stencils);
        }
        if (writes_depth_) tondo::store(depths, select(passed, depth, stored));
        return passed;
    }
    Mask test_stencil(Mask lanes, Mask passes_depth, Mask is_back, float* stencils) const;

    using Plane = std::array<float, std::size_t{max_tile_blocks} * lane_count>;
    alignas(Floats) Plane depths_{};
    alignas(Floats) Plane stencils_{};
    const Draw* draw_ = nullptr;
    Tile tile_{};
    Surface depth_, stencil_;
    Compare compare_ = Compare::always;
    bool writes_depth_ = false;
    bool uses_stencil_ = false;
};

}  // namespace tondo::gl
