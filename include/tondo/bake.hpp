#pragma once

#include <optional>

#include "tondo/scene.hpp"

namespace tondo {

struct BakeOptions {
    Size size{1024, 1024};
    NormalSpace space = NormalSpace::tangent;
    /// How far from the coarse surface to look for the fine one. Without it: a twentieth of the coarse model's
    /// diagonal.
    std::optional<double> distance;
    int margin = 8;  ///< How many texels each island is continued, so that filtering finds no seam.
};

struct BakedMap {
    Image<float> normals;  ///< Unit vectors. Texels that nothing reaches point along +Z.
    double covered = 0;    ///< The share of the texels that the coarse model's first UV set covers,
    double missed = 0;     ///< and the share of those that found no fine surface, and keep the coarse normal.
};

/// A normal map that makes `coarse` look like `fine`, which stands in the same place. Throws `Error` if the coarse
/// model has no UVs in the unit square.
TONDO_API BakedMap bake_normals(Scene coarse, Scene fine, const BakeOptions& options = {});

}  // namespace tondo
