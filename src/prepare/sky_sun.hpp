#pragma once

#include <optional>

#include "prepare/lights.hpp"

namespace tondo {

/// If one small light gives a good part of a panorama's light, takes it out of the panorama and returns it. Its
/// direction is in the map's frame.
std::optional<PlacedLight> take_sun(Image<float>& panorama);

}  // namespace tondo
