#pragma once

#include "realtime/scene_view.hpp"

namespace tondo {

/// At most one fragment for each pixel of a block. A fragment is what one element covers of one pixel, and is shaded
/// once, however many samples that is.
struct Layer {
    Ints element;        ///< 0 where the pixel has no fragment here.
    Ints samples;        ///< A bit for each one that it covers.
    Floats depth;        ///< Only of blended fragments.
    Vec4<Floats> color;  ///< Once shaded. Straight alpha.
    int block;
    int next;  ///< The block's next layer, or `none`.

    TONDO_KERNEL Mask covers(int sample) const { return as_mask((samples & 1 << sample) != 0); }
};

/// All the fragments of a tile that can be seen.
class Layers {
public:
    void clear() {
        count_ = 0;
        first_opaque_.fill(none);
        first_blended_.fill(none);
    }

    int count() const { return count_; }
    Layer& operator[](int index) { return layers_[index]; }
    const Layer& operator[](int index) const { return layers_[index]; }

    /// A pixel's opaque fragments share no sample.
    int first_opaque(int block) const { return first_opaque_[block]; }
    /// Once sorted, a pixel's blended fragments are in order, nearest first.
    int first_blended(int block) const { return first_blended_[block]; }

    TONDO_KERNEL void add_opaque(int block, Ints element, Ints samples) {
        const int index = append(block, element, samples, 0);
        layers_[index].next = std::exchange(first_opaque_[block], index);
    }

    /// Lanes with no fragment have an element and a depth of 0.
    void add_blended(int block, Ints element, Ints samples, Floats depth);
    /// Also packs them into as few layers as can be, and leaves the others empty.
    void sort_blended(int block) {
        if (first_blended_[block] != none && layers_[first_blended_[block]].next != none) sort_layers(block);
    }

private:
    struct Fragments {
        Ints element, samples;
        Floats depth;
    };

    void sort_layers(int block);
    TONDO_KERNEL int append(int block, Ints element, Ints samples, Floats depth) {
        if (std::cmp_equal(count_, layers_.size())) layers_.resize(2 * layers_.size() + max_tile_blocks);
        Layer& layer = layers_[count_];
        layer.element = element;
        layer.samples = samples;
        layer.depth = depth;
        layer.block = block;
        layer.next = none;
        return count_++;
    }

    Buffer<Layer> layers_;
    std::vector<Fragments> sorted_;
    int count_ = 0;
    std::array<int, max_tile_blocks> first_opaque_{};
    std::array<int, max_tile_blocks> first_blended_{};
};

}  // namespace tondo
