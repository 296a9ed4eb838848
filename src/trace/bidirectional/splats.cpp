#include "trace/bidirectional/splats.hpp"

#include "base/parallel.hpp"
#include "math/vectors.hpp"

namespace tondo {

Splats::Splats(Size size, int passes, float brightness)
    : size_(size),
      layers_(1 + passes),
      levels_(0x1p28 * brightness / static_cast<double>(size.area())),
      sums_(size.area() * 3 * layers_) {}

void Splats::add(const Vec2<int>& pixel, const Vec3f& radiance, std::uint32_t passes) {
    const auto add_to = [&](int layer) {
        const std::size_t first =
            ((static_cast<std::size_t>(layer) * size_.height + pixel.y) * size_.width + pixel.x) * 3;
        for (int channel = 0; channel < 3; ++channel)
            sums_[first + channel].fetch_add(std::llrint(std::min(0x1p50, radiance[channel] * levels_)),
                                             std::memory_order_relaxed);
    };
    add_to(0);
    for_each_lane(passes, [&](int pass) { add_to(1 + pass); });
}

void Splats::develop(Radiance& radiance) const {
    if (path_count_ == 0) return;
    const double scale = 1 / (levels_ * static_cast<double>(path_count_));
    for (int layer = 0; layer < layers_; ++layer) {
        Image<float>& image = layer == 0 ? radiance.color : radiance.light_paths[layer - 1];
        parallel_ranges(size_.area(), 1 << 16, [&](std::size_t begin, std::size_t end) {
            for (std::size_t value = 3 * begin; value < 3 * end; ++value)
                image.values[value + value / 3] +=
                    static_cast<float>(static_cast<double>(sums_[3 * size_.area() * layer + value]) * scale);
        });
    }
}

}  // namespace tondo
