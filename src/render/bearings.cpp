#include "render/bearings.hpp"

#include <cmath>
#include <random>

#include "base/fail.hpp"
#include "base/stable_hash.hpp"
#include "math/angles.hpp"

namespace tondo {
namespace {

/// Maps the unit square to the band, and keeps areas.
Bearing bearing_at(double around, double down, const Vec2d& elevations) {
    const double height = std::lerp(std::sin(to_radians(elevations.y)), std::sin(to_radians(elevations.x)), down);
    return {360 * around, to_degrees(std::asin(height))};
}

double radical_inverse(int index) {
    double fraction = 0;
    for (int digit = 1; index > 0; index /= 2, ++digit) fraction += std::ldexp(index % 2, -digit);
    return fraction;
}

}  // namespace

std::vector<Bearing> hammersley_bearings(int count, const Vec2d& elevations) {
    std::vector<Bearing> bearings;
    bearings.reserve(count);
    for (int index = 0; index < count; ++index)
        bearings.push_back(bearing_at(radical_inverse(index), (index + 0.5) / count, elevations));
    return bearings;
}

std::vector<Bearing> chosen_bearings(const Options& options) {
    std::vector<Bearing> bearings = hammersley_bearings(options.sphere.value_or(0), options.elevations);
    for (Bearing& bearing : bearings) bearing.azimuth += options.azimuth;

    // The standard fixes the generator's numbers, but not those of its distributions.
    std::mt19937_64 generator(stable_hash(formatted("{}:{}", options.seed, options.model_name)));
    const auto fraction = [&] { return std::ldexp(static_cast<double>(generator() >> 11), -53); };
    for (int index = 0; index < options.random.value_or(0); ++index) {
        const double around = fraction();
        bearings.push_back(bearing_at(around, fraction(), options.elevations));
    }
    return bearings;
}

}  // namespace tondo
