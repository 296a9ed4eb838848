#include "realtime/layers.hpp"

namespace tondo {

// The triangles of one surface come one after another, and fill one layer between them.
void Layers::add_blended(int block, Ints element, Ints samples, Floats depth) {
    const int last = first_blended_[block];
    if (last != none && !any(element != 0 && layers_[last].element != 0)) {
        Layer& layer = layers_[last];
        layer.element |= element;
        layer.samples |= samples;
        layer.depth += depth;
        return;
    }
    first_blended_[block] = append(block, element, samples, depth);
    layers_[first_blended_[block]].next = last;
}

// An insertion sort in each lane: a fragment takes its place, and carries on with the one that it displaces. Of two at
// one depth, the later element is in front.
void Layers::sort_layers(int block) {
    sorted_.clear();
    for (int index = first_blended_[block]; index != none; index = layers_[index].next) {
        Layer& layer = layers_[index];
        if (layer.next != none) prefetch(&layers_[layer.next], sizeof(Fragments));
        Fragments carried{std::exchange(layer.element, 0), layer.samples, layer.depth};
        for (Fragments& kept : sorted_) {
            const Mask is_nearer =
                carried.depth > kept.depth || (carried.depth == kept.depth && as_mask(carried.element > kept.element));
            const auto trade = [&](auto& a, auto& b) {
                a = select(is_nearer, std::exchange(b, select(is_nearer, a, b)), a);
            };
            trade(carried.element, kept.element);
            trade(carried.samples, kept.samples);
            trade(carried.depth, kept.depth);
        }
        if (any(carried.element != 0)) sorted_.push_back(carried);
    }
    int index = first_blended_[block];
    for (const Fragments& fragments : sorted_) {
        Layer& layer = layers_[index];
        layer.element = fragments.element;
        layer.samples = fragments.samples;
        index = &fragments == &sorted_.back() ? std::exchange(layer.next, none) : layer.next;
    }
}

}  // namespace tondo
