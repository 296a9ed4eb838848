#pragma once

#include <vector>

#include "shading/sky_sampling.hpp"

namespace tondo {

/// The memory of a `SkyTable`.
class SkyStorage {
public:
    SkyStorage() = default;
    /// Only light above the mean is sampled, since a surface's own samples find the rest as well (Karlik et al. 2019).
    explicit SkyStorage(const Image<float>& panorama);

    SkyTable table() const { return {quads_.empty() ? nullptr : quads_.data(), depth_}; }

private:
    Buffer<Vec4f> quads_;
    int depth_ = 0;
};

/// A distant light.
struct Beam {
    Vec3f direction;
    Vec3f irradiance;
};

/// The whole sky as 2 to the power of `depth` beams of equal brightness, neighbours together; none if it is dark.
std::vector<Beam> sky_beams(const EnvironmentData& environment, const SkyTable& table, int depth);

/// The sky above a level surface, as distant lights that each give it the same irradiance.
struct SplitSky {
    std::vector<Vec3f> directions;  ///< In the frame whose +Z is up.
    float irradiance = 0;           ///< Of them all, as a luminance.
};

/// Into 2 to the power of `depth`. `world_from_frame` is a rotation.
SplitSky split_sky(const EnvironmentData& environment, const SkyTable& table, const Transform& world_from_frame,
                   int depth);

}  // namespace tondo
