#include "image/resample.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/parallel.hpp"

namespace tondo {
namespace {

struct Tap {
    int source;
    float weight;
};

/// What each of `count` pixels takes from a line of `source_count`, when it is `step` of those wide. The lines share
/// their centre.
std::vector<std::vector<Tap>> tent_taps(int source_count, int count, double step) {
    const double radius = std::max(step, 1.0);
    std::vector<std::vector<Tap>> taps(count);
    for (int index = 0; index < count; ++index) {
        const double center = (index + 0.5 - count / 2.0) * step + source_count / 2.0 - 0.5;
        double total = 0;
        for (int source = static_cast<int>(std::floor(center - radius)) + 1; source < center + radius; ++source) {
            const double weight = 1 - std::abs(source - center) / radius;
            taps[index].push_back({std::clamp(source, 0, source_count - 1), static_cast<float>(weight)});
            total += weight;
        }
        for (Tap& tap : taps[index]) tap.weight /= static_cast<float>(total);
    }
    return taps;
}

Image<float> resample_by_steps(const Image<float>& source, Size size, double step_x, double step_y) {
    const auto columns = tent_taps(source.size.width, size.width, step_x);
    const auto rows = tent_taps(source.size.height, size.height, step_y);
    const int channels = source.channels;
    Image<float> result(size, channels);
    parallel_for(rows.size(), [&](std::size_t y) {
        std::vector<float> line(static_cast<std::size_t>(source.size.width) * channels);
        for (const Tap& tap : rows[y]) {
            const float* const values = source.at(0, tap.source);
            for (std::size_t index = 0; index < line.size(); ++index) line[index] += values[index] * tap.weight;
        }
        float* value = result.at(0, static_cast<int>(y));
        for (const std::vector<Tap>& taps : columns) {
            for (int channel = 0; channel < channels; ++channel) {
                float sum = 0;
                for (const Tap& tap : taps) sum += line[tap.source * channels + channel] * tap.weight;
                *value++ = sum;
            }
        }
    });
    return result;
}

double ratio(int source, int result) { return static_cast<double>(source) / result; }

}  // namespace

Image<float> resample(const Image<float>& source, Size size) {
    if (size == source.size) return source;
    return resample_by_steps(source, size, ratio(source.size.width, size.width),
                             ratio(source.size.height, size.height));
}

Image<float> resample_to_cover(const Image<float>& source, Size size) {
    const double step = std::min(ratio(source.size.width, size.width), ratio(source.size.height, size.height));
    return resample_by_steps(source, size, step, step);
}

}  // namespace tondo
