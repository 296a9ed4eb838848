#pragma once

// What a material comes to, its texels aside.

#include <vector>

#include "shading/material_data.hpp"

namespace tondo {

const Texture& texture_of(const Material& material, Map map);

/// Without look-ups. Factors are held to their ranges.
MaterialData factors_of(const Material& material);

/// The maps that the material would use, in families that fit into one texel.
std::vector<std::vector<Map>> families_of(const Material& material);

/// The UV set that its tangents are to follow, or `none` if it needs none.
int tangent_uv_set(const Material& material);

}  // namespace tondo
