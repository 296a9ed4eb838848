#include "render/metering.hpp"

#include <algorithm>
#include <vector>

#include "math/color.hpp"

namespace tondo {

std::optional<float> meter_exposure(const Image<float>& picture) {
    std::vector<float> lit;
    for (std::size_t first = 0; first < picture.values.size(); first += 4) {
        const float* const pixel = &picture.values[first];
        const float brightness = luminance(Vec3f{pixel[0], pixel[1], pixel[2]});
        if (brightness > 1e-20F && pixel[3] > 0) lit.push_back(brightness / pixel[3]);
    }
    if (lit.empty()) return std::nullopt;

    // Percentiles are blind to a few highlights. The median goes to mid grey, unless that burns out the bright parts.
    std::ranges::sort(lit);
    const float median = lit[lit.size() / 2];
    const float bright = lit[lit.size() * 19 / 20];
    return std::min(0.25F / median, 0.9F / bright);
}

SettledExposures::Lighting SettledExposures::lighting_of(const Options& options) {
    return {options.exposure,        options.env,    options.env_intensity, options.env_rotation,
            options.sun.has_value(), options.shading};
}

std::optional<float> SettledExposures::find(const Options& options) const {
    const auto found = std::ranges::find(kept_, lighting_of(options), [](const auto& entry) { return entry.first; });
    return found != kept_.end() ? std::optional(found->second) : std::nullopt;
}

void SettledExposures::keep(const Options& options, float exposure) {
    constexpr std::size_t most = 16;
    const Lighting lighting = lighting_of(options);
    std::erase_if(kept_, [&](const auto& entry) { return entry.first == lighting; });
    if (kept_.size() == most) kept_.pop_front();
    kept_.emplace_back(lighting, exposure);
}

}  // namespace tondo
