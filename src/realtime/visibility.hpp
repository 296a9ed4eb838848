#pragma once

// Which element each sample of a tile sees.

#include <optional>

#include "raster/bins.hpp"
#include "realtime/depth_bounds.hpp"
#include "realtime/layers.hpp"

namespace tondo {

/// A blended surface casts a whole shadow where its alpha reaches this, and none elsewhere.
inline constexpr float shadow_alpha_cutoff = 0.5F;

class Visibility {
public:
    /// Draws a tile's packets. With a `blend_cutoff`, blended draws are opaque wherever their alpha reaches it;
    /// without, they become blended layers.
    void draw(const SceneView& seen, const Bins& bins, int tile_index, std::optional<float> blend_cutoff);

    /// If so, there are no layers or depths.
    bool is_empty() const { return entries_.empty(); }
    /// Of the nearest opaque surface, as `ClipPoint` defines it.
    Floats depth(int block, int sample) const { return planes_[block * samples_ + sample].depth; }

    /// Adds the opaque layers to the blended ones.
    Layers& finish_layers();

private:
    /// One sample of each pixel of a block.
    struct Plane {
        Floats depth;
        Ints element;

        /// Of two surfaces at one depth the later element wins, whichever is drawn first.
        TONDO_KERNEL Mask yields_to(Floats new_depth, std::int32_t new_element) const {
            const Ints bits = float_bits(new_depth);
            return as_mask(select(element < new_element, bits + 1, bits) > float_bits(depth));
        }
        TONDO_KERNEL void write_where(Mask mask, Floats new_depth, std::int32_t new_element) {
            depth = select(mask, new_depth, depth);
            element = select(mask, Ints(new_element), element);
        }
    };

    void sort_entries(bool by_depth);
    void bound_depths();
    template <bool InOrder>
    void draw_opaque(const Packet& packet, const Grid& grid);
    void draw_masked(const Packet& packet, const Grid& grid, const DrawView& draw, float cutoff);
    void draw_blended(const Packet& packet, const Grid& grid);
    Plane* planes_of(int block) { return &planes_[static_cast<std::size_t>(block) * samples_]; }

    Tile tile_{};
    int samples_ = 1;
    std::vector<BinEntry> entries_;
    Buffer<Plane> planes_;
    DepthBounds bounds_;
    Layers layers_;
};

}  // namespace tondo
