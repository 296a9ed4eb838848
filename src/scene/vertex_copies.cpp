#include "scene/vertex_copies.hpp"

#include <algorithm>

namespace tondo {

void append_copies(Primitive& primitive, std::span<const std::uint32_t> originals) {
    if (originals.empty()) return;
    const std::size_t vertex_count = primitive.positions.size();
    const auto extend = [&](auto& array) {
        const auto copies = copies_of(array, vertex_count, originals);
        array.reserve(array.size() + copies.size());
        array.insert(array.end(), copies.begin(), copies.end());
    };
    const auto extend_attributes = [&](auto& owner) {
        extend(owner.positions);
        extend(owner.normals);
        extend(owner.tangents);
        extend(owner.colors);
        std::ranges::for_each(owner.uv_sets, extend);
    };
    extend(primitive.influences);
    extend_attributes(primitive);
    std::ranges::for_each(primitive.morph_targets, extend_attributes);
}

}  // namespace tondo
