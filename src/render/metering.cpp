#include "render/metering.hpp"

#include <algorithm>
#include <vector>

#include "math/color.hpp"

namespace tondo {

float meter_exposure(const Image<float>& picture) {
    std::vector<float> lit;
    for (std::size_t first = 0; first < picture.values.size(); first += 4) {
        const float* const pixel = &picture.values[first];
        const float brightness = luminance(Vec3f{pixel[0], pixel[1], pixel[2]});
        if (brightness > 1e-20F && pixel[3] > 0) lit.push_back(brightness / pixel[3]);
    }
    if (lit.empty()) return 1;

    // Percentiles are blind to a few highlights. The median goes to mid grey, unless that burns out the bright parts.
    std::ranges::sort(lit);
    const float median = lit[lit.size() / 2];
    const float bright = lit[lit.size() * 19 / 20];
    return std::min(0.25F / median, 0.9F / bright);
}

}  // namespace tondo
