#pragma once

// The directions from which views spread over a sphere look.

#include "tondo/options.hpp"

namespace tondo {

/// In degrees, as the options of these names have them.
struct Bearing {
    double azimuth;
    double elevation;
};

/// Hammersley's points, from the top down. They are even by area within the band of `elevations`.
std::vector<Bearing> hammersley_bearings(int count, const Vec2d& elevations);

/// Those of `options.sphere` or `options.random`; none if neither is set. More random ones leave the first as they are.
std::vector<Bearing> chosen_bearings(const Options& options);

}  // namespace tondo
