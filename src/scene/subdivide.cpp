#include "scene/subdivide.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/integers.hpp"
#include "scene/vertex_copies.hpp"

namespace tondo {
namespace {

template <class T>
void append_middle(std::vector<T>& values, std::uint32_t a, std::uint32_t b) {
    if (!values.empty()) values.push_back((values[a] + values[b]) * 0.5F);
}

template <class Attributes>
void append_middles(Attributes& attributes, std::uint32_t a, std::uint32_t b) {
    append_middle(attributes.positions, a, b);
    append_middle(attributes.normals, a, b);
    append_middle(attributes.tangents, a, b);
    append_middle(attributes.colors, a, b);
    for (std::vector<Vec2f>& uvs : attributes.uv_sets) append_middle(uvs, a, b);
}

/// The heaviest `count` joints of the two together.
void append_influences(std::vector<Influence>& influences, std::size_t count, std::uint32_t a, std::uint32_t b) {
    std::vector<Influence> both;
    for (const std::uint32_t vertex : {a, b}) {
        for (std::size_t index = vertex * count; index < (vertex + 1) * count; ++index) {
            const auto [joint, weight] = influences[index];
            const auto same = std::ranges::find(both, joint, &Influence::joint);
            (same == both.end() ? both.emplace_back(joint, 0.F) : *same).weight += weight / 2;
        }
    }
    std::ranges::sort(both, {},
                      [](const Influence& influence) { return std::pair(-influence.weight, influence.joint); });
    both.resize(count, {0, 0});
    influences.insert(influences.end(), both.begin(), both.end());
}

}  // namespace

void subdivide(Primitive& primitive, float longest) {
    const std::size_t influence_count =
        primitive.influences.size() / std::max<std::size_t>(primitive.positions.size(), 1);
    std::unordered_map<std::uint64_t, std::uint32_t> middles;
    const auto middle_of = [&](std::uint32_t a, std::uint32_t b) {
        const auto [entry, is_new] = middles.try_emplace(pair_key(a, b), primitive.positions.size());
        if (is_new) {
            append_middles(primitive, a, b);
            for (ScalarProperty& property : primitive.properties) {
                if (!property.is_per_element) append_middle(property.values, a, b);
            }
            for (MorphTarget& target : primitive.morph_targets) append_middles(target, a, b);
            if (influence_count > 0) append_influences(primitive.influences, influence_count, a, b);
        }
        return entry->second;
    };

    using Corners = std::array<std::uint32_t, 3>;
    const std::vector<std::uint32_t> coarse = std::exchange(primitive.indices, {});
    std::vector<Corners> open;
    std::vector<std::uint32_t> origins;  // of each piece
    for (std::size_t first = 0; first + 2 < coarse.size(); first += 3) {
        for (open.push_back({coarse[first], coarse[first + 1], coarse[first + 2]}); !open.empty();) {
            Corners corners = open.back();
            open.pop_back();
            std::array<float, 3> lengths{};
            for (std::size_t edge = 0; edge < 3; ++edge)
                lengths[edge] =
                    length(primitive.positions[corners[edge]] - primitive.positions[corners[(edge + 1) % 3]]);
            const auto* const worst = std::ranges::max_element(lengths);
            if (*worst <= longest || !std::isfinite(lengths[0] + lengths[1] + lengths[2])) {
                primitive.indices.insert(primitive.indices.end(), corners.begin(), corners.end());
                origins.push_back(static_cast<std::uint32_t>(first / 3));
                continue;
            }
            std::ranges::rotate(corners, corners.begin() + (worst - lengths.data()));
            const std::uint32_t middle = middle_of(corners[0], corners[1]);
            open.push_back({corners[0], middle, corners[2]});
            open.push_back({middle, corners[1], corners[2]});
        }
    }
    for (ScalarProperty& property : primitive.properties) {
        if (property.is_per_element) property.values = copies_of(property.values, coarse.size() / 3, origins);
    }
}

}  // namespace tondo
