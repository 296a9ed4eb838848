#pragma once

#include <deque>

#include "tondo/image.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// The factor that exposes a linear, premultiplied RGBA picture well. There is none for one that is black or empty.
std::optional<float> meter_exposure(const Image<float>& picture);

/// The exposure that was settled on under each of the last few lightings that options chose.
class SettledExposures {
public:
    std::optional<float> find(const Options& options) const;
    void keep(const Options& options, float exposure);
    void clear() { kept_.clear(); }

private:
    using Lighting = std::tuple<ExposureChoice, EnvironmentChoice, double, double, bool, Shading>;
    static Lighting lighting_of(const Options& options);

    std::deque<std::pair<Lighting, float>> kept_;  ///< The newest is last.
};

}  // namespace tondo
