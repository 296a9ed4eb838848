#pragma once

#include "prepare/lights.hpp"
#include "prepare/sky_table.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// The light from all around that the options ask for: prefiltered for the rasteriser, and ready to be sampled by rays
/// or for the ground.
class Environment {
public:
    /// `automatic` gives the studio unless `has_own_light`.
    Environment(const Options& options, bool has_own_light);
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;

    const EnvironmentData& data() const { return data_; }
    SkyTable sky_table() const { return sky_.table(); }
    /// With raster shadows, a sun in the map is taken out of the prefiltered levels, and is this light instead.
    const std::optional<PlacedLight>& sun() const { return sun_; }
    bool is_dark() const { return largest(data_.tint) <= 0; }

private:
    void use_panorama(const Image<float>& panorama, const Options& options);
    void prefilter(const Image<float>& panorama, bool takes_sun);

    EnvironmentData data_;
    Buffer<RadianceTexel> levels_;
    Buffer<RadianceTexel> panorama_;
    SkyStorage sky_;
    std::optional<PlacedLight> sun_;
};

/// Any picture file as linear RGB, with no value that is negative or not finite.
Image<float> read_radiance(const std::filesystem::path& path);

}  // namespace tondo
