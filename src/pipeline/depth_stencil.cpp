#include "pipeline/depth_stencil.hpp"

namespace tondo::gl {
namespace {

bool writes(const StencilTest& test) {
    return test.on_fail != StencilAction::keep || test.on_depth_fail != StencilAction::keep ||
           test.on_pass != StencilAction::keep;
}

Ints after(StencilAction action, Ints value, int reference) {
    switch (action) {
        case StencilAction::zero:
            return 0;
        case StencilAction::replace:
            return reference;
        case StencilAction::increment:
            return min(value + 1, 255);
        case StencilAction::increment_wrap:
            return value + 1;
        case StencilAction::decrement:
            return max(value - 1, 0);
        case StencilAction::decrement_wrap:
            return value - 1;
        case StencilAction::invert:
            return ~value;
        default:
            return value;
    }
}

/// Calls `copy(in_plane, in_surface, count)` for each row of each block, as far as it is within the tile.
template <class Word, class Copy>
TONDO_KERNEL void for_each_block_row(const Tile& tile, const Surface& surface, Word* plane, const Copy& copy) {
    const int whole_width = tile.size.width / block_width * block_width;
    for (int y = 0; y < tile.size.height; ++y) {
        Word* in_plane = plane + y / block_height * tile_block_pitch * lane_count + y % block_height * block_width;
        float* const row = surface.corner + std::ptrdiff_t{y} * surface.pitch;
        for (int x = 0; x < whole_width; x += block_width, in_plane += lane_count) copy(in_plane, row + x, block_width);
        if (whole_width < tile.size.width) copy(in_plane, row + whole_width, tile.size.width - whole_width);
    }
}

void load_plane(const Tile& tile, const Surface& surface, float* plane) {
    for_each_block_row(tile, surface, plane,
                       [](float* to, const float* from, int count) { std::memcpy(to, from, count * sizeof(float)); });
}

void store_plane(const Tile& tile, const Surface& surface, const float* plane) {
    for_each_block_row(tile, surface, plane,
                       [](const float* from, float* to, int count) { std::memcpy(to, from, count * sizeof(float)); });
}

}  // namespace

bool writes_stencil(const Draw& draw) {
    return writes(draw.stencil) || writes(draw.back_stencil.value_or(StencilTest{}));
}

void DepthStencil::load(const RasterPass& pass, const Tile& tile) {
    draw_ = &pass.draw;
    tile_ = tile;
    depth_ = pass.surface(pass.attachments.depth, tile.corner);
    stencil_ = pass.surface(pass.attachments.stencil, tile.corner);
    compare_ = depth_ ? draw_->depth_test : Compare::always;
    writes_depth_ = depth_ && draw_->writes_depth;
    uses_stencil_ =
        stencil_ && (writes_stencil(*draw_) || draw_->stencil.compare != Compare::always || draw_->back_stencil);
    if (depth_) load_plane(tile, depth_, depths_.data());
    if (uses_stencil_) load_plane(tile, stencil_, stencils_.data());
}

void DepthStencil::store() const {
    if (writes_depth_) store_plane(tile_, depth_, depths_.data());
    if (uses_stencil_ && writes_stencil(*draw_)) store_plane(tile_, stencil_, stencils_.data());
}

Mask DepthStencil::test_stencil(Mask lanes, Mask passes_depth, Mask is_back, float* stencils) const {
    Ints values = float_bits(tondo::load(stencils));
    const auto apply = [&](const StencilTest& test, Mask side) {
        if (!any(side)) return side;
        const Mask passed =
            as_mask(passes(test.compare, Ints(test.reference & test.read_mask), values & test.read_mask));
        const auto outcome = [&](StencilAction action) { return after(action, values, test.reference); };
        const Ints changed = select(passed, select(passes_depth, outcome(test.on_pass), outcome(test.on_depth_fail)),
                                    outcome(test.on_fail));
        values = select(side, (changed & test.write_mask) | (values & ~test.write_mask), values);
        return side && passed && passes_depth;
    };
    const Mask fronts = apply(draw_->stencil, lanes && !is_back);
    const Mask backs = apply(draw_->back_stencil.value_or(draw_->stencil), lanes && is_back);
    tondo::store(stencils, float_from_bits(values));
    return fronts || backs;
}

LaneBits DepthStencil::test_scattered(Ints places, LaneBits lanes, Floats depth, Mask is_back) {
    if (!depth_ && !uses_stencil_) return lanes;
    const LaneArray<std::int32_t> at = places;
    LaneArray<float> depths = Floats::gather(depths_.data(), places);
    LaneArray<float> stencils = uses_stencil_ ? Floats::gather(stencils_.data(), places) : Floats(0);
    const LaneBits passed =
        bits_of(test(Mask::from_mask(lanes), depth, is_back, depths.values.data(), stencils.values.data()));
    if (writes_depth_) for_each_lane(passed, [&](int lane) { depths_[at[lane]] = depths[lane]; });
    if (uses_stencil_) for_each_lane(lanes, [&](int lane) { stencils_[at[lane]] = stencils[lane]; });
    return passed;
}

}  // namespace tondo::gl
