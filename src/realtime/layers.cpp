#include "realtime/layers.hpp"

namespace tondo {

// An insertion sort in each lane: the fragment takes its place, and carries on with the one that it displaces.
void Layers::add_blended(int block, Ints element, Ints samples, Floats depth) {
    int last = none;
    for (int index = first_blended_[block]; index != none; index = layers_[index].next) {
        Layer& layer = layers_[last = index];
        const Mask is_nearer = depth >= layer.depth;
        const auto trade = [&](auto& carried, auto& kept) {
            carried = select(is_nearer, std::exchange(kept, select(is_nearer, carried, kept)), carried);
        };
        trade(element, layer.element);
        trade(samples, layer.samples);
        trade(depth, layer.depth);
        if (all(element == 0)) return;
    }
    const int index = append(block, element, samples, depth);
    (last == none ? first_blended_[block] : layers_[last].next) = index;
}

}  // namespace tondo
