#pragma once

#include "shading/environment.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// The light from all around that the options ask for, prefiltered.
class Environment {
public:
    /// `automatic` gives the studio unless `has_own_light`.
    Environment(const Options& options, bool has_own_light);
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;

    const EnvironmentData& data() const { return data_; }
    bool is_dark() const { return largest(data_.tint) <= 0; }

private:
    void use_panorama(const Image<float>& panorama, bool is_background);

    EnvironmentData data_;
    Buffer<RadianceTexel> levels_;
    Buffer<RadianceTexel> panorama_;
};

/// Any picture file as linear RGB, with no value that is negative or not finite.
Image<float> read_radiance(const std::filesystem::path& path);

}  // namespace tondo
