#pragma once

#include <span>

#include "tondo/scene.hpp"

namespace tondo {

/// The values of the `originals`, from an array that has the same number for each of `vertex_count` vertices or
/// elements.
template <class T>
std::vector<T> copies_of(const std::vector<T>& values, std::size_t vertex_count,
                         std::span<const std::uint32_t> originals) {
    if (values.empty()) return {};
    const std::size_t per_vertex = values.size() / vertex_count;
    std::vector<T> copies;
    copies.reserve(originals.size() * per_vertex);
    for (const std::uint32_t vertex : originals) {
        for (std::size_t part = 0; part < per_vertex; ++part) copies.push_back(values[vertex * per_vertex + part]);
    }
    return copies;
}

/// Adds a copy of each of the `originals` to the vertices, with all that is needed to draw it.
void append_copies(Primitive& primitive, std::span<const std::uint32_t> originals);

}  // namespace tondo
