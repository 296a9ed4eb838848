#pragma once

// Draws one tile's primitives. Fragments of many primitives are packed into full vectors before they are shaded: in
// squares of four pixels if the shader takes derivatives, and else one by one.

#include "pipeline/depth_stencil.hpp"
#include "pipeline/interpolate.hpp"
#include "pipeline/merge.hpp"
#include "pipeline/vertex_stage.hpp"
#include "raster/bins.hpp"

namespace tondo::gl {

/// What all tiles of a pass have in common.
struct FragmentPlan {
    explicit FragmentPlan(const RasterPass& raster_pass);

    const RasterPass& pass;
    const ProgramStage& stage;
    Interpolator interpolator;
    std::vector<ColorOutput> outputs;  ///< Those that have a target.
    int depth_slot;                    ///< Of `gl_FragDepth`.
    bool in_quads;
    bool tests_late;  ///< After shading, which may drop a fragment or move it.
    /// A pixel's colour is that of the last fragment to pass, so all primitives are tested before any is shaded.
    bool shades_last_only;
};

class TileRenderer {
public:
    /// `memory` has been reset for the fragment shader.
    void draw(const FragmentPlan& plan, const Bins& bins, int tile_index, KernelMemory& memory);

private:
    template <class Sink>
    void cover_all(const Sink& sink);
    void shade_last();
    void shade_each();
    Mask within_tile(int block) const;
    void queue(int block, Mask lanes, Ints elements, Floats depth);
    void append(int block, LaneBits lanes, Ints elements, Ints places, Floats depth);
    void flush();
    /// Tests the vector of waiting fragments that starts at `first`, once it is shaded.
    LaneBits test_late(int first, LaneBits lanes, const VectorSlots& outputs);

    static constexpr int capacity = SlotArray::max_lanes;
    /// Marks the place of a pixel that is shaded only to give its neighbours derivatives.
    static constexpr std::int32_t helper_bit = 1 << 30;

    DepthStencil tests_;
    std::array<Ints, max_tile_blocks> last_elements_;
    /// No pixel waits twice, so the waiting ones can be tested and blended side by side.
    std::array<LaneBits, max_tile_blocks> waiting_lanes_{};
    // The waiting fragments: whole blocks from the start, and the others from `capacity`, with room to run over.
    alignas(Ints) std::array<std::int32_t, 2 * capacity + lane_count> elements_{}, places_{};
    alignas(Floats) std::array<float, 2 * capacity + lane_count> depths_{};
    std::array<int, SlotArray::max_vectors> blocks_{};  ///< The whole ones.
    int whole_count_ = 0;
    int count_ = 0;  ///< Of the other fragments.

    const FragmentPlan* plan_ = nullptr;
    KernelMemory* memory_ = nullptr;
    Tile tile_{};
    std::array<Surface, max_color_targets> surfaces_;
    std::vector<BinEntry> entries_;
};

}  // namespace tondo::gl
