#include "image/blur.hpp"

#include <algorithm>
#include <vector>

#include "base/parallel.hpp"
#include "math/lane_memory.hpp"

namespace tondo {
namespace {

/// Slides a window along `count` groups of `Width` values that are `stride` apart. The sums are `double`, so that a
/// very bright pixel leaves nothing behind it.
template <int Width>
void slide_box(const float* from, float* to, std::ptrdiff_t stride, int count, int radius) {
    std::array<double, Width> sums{};
    const auto add = [&](int index, double weight) {
        for (int value = 0; value < Width; ++value) sums[value] += weight * from[index * stride + value];
    };
    add(0, radius);
    for (int index = 0; index < std::min(radius, count); ++index) add(index, 1);
    add(count - 1, std::max(radius - count, 0));
    const double scale = 1.0 / (2 * radius + 1);
    for (int index = 0; index < count; ++index) {
        add(std::min(index + radius, count - 1), 1);
        for (int value = 0; value < Width; ++value)
            to[index * stride + value] = static_cast<float>(std::max(0.0, sums[value] * scale));
        add(std::max(index - radius, 0), -1);
    }
}

/// Writes the weighted sum of lines of `count` values; `line(tap)` gives each.
template <class Line>
void sum_lines(std::span<const float> weights, int count, const Line& line, float* sums) {
    int first = 0;
    for (; first + twin_lane_count <= count; first += twin_lane_count) {
        TwinFloats sum = 0;
        for (int tap = 0; tap < std::ssize(weights); ++tap) sum += load_twin(line(tap) + first) * weights[tap];
        store(sums + first, sum);
    }
    for (; first < count; ++first) {
        sums[first] = 0;
        for (int tap = 0; tap < std::ssize(weights); ++tap) sums[first] += line(tap)[first] * weights[tap];
    }
}

/// Of the places from `-reach` to `reach`, `step` apart and moved by `shift`. They sum to 1.
std::vector<float> gaussian_weights(double deviation, int reach, int step = 1, int shift = 0) {
    std::vector<float> weights;
    double total = 0;
    for (int offset = -reach; offset <= reach; offset += step)
        total += weights.emplace_back(std::exp(-0.5 * square((offset + shift) / deviation)));
    for (float& weight : weights) weight = static_cast<float>(weight / total);
    return weights;
}

/// Writes the row that is centred on `y`, which may be outside the picture.
void blur_row(const Image<float>& picture, int y, std::span<const float> down, std::span<const float> across,
              float* row) {
    const auto [width, height] = picture.size;
    const int top = y - static_cast<int>(down.size() / 2);
    const int radius = static_cast<int>(across.size() / 2);
    Buffer<float> line(std::size_t{4} * (width + 2 * radius));
    float* const first = &line[std::size_t{4} * radius];
    sum_lines(down, 4 * width, [&](int tap) { return picture.at(0, std::clamp(top + tap, 0, height - 1)); }, first);
    for (int pixel = 0; pixel < radius; ++pixel) {
        std::copy_n(first, 4, &line[4 * pixel]);
        std::copy_n(first + 4 * (width - 1), 4, first + 4 * (width + pixel));
    }
    sum_lines(across, 4 * width, [&](int tap) { return &line[4 * tap]; }, row);
}

/// Down the picture it is two Gaussians, one after the other. The first leaves so little detail that a few of its rows
/// are enough, and so the time does not grow with the radius.
void blur_through_few_rows(Image<float>& picture, double deviation) {
    constexpr int steps = 5;
    const int step = static_cast<int>(std::ceil(0.55 * deviation));
    const int reach = steps * step;
    const double each = deviation / std::numbers::sqrt2;
    const std::vector<float> down = gaussian_weights(each, reach);
    const std::vector<float> across = gaussian_weights(deviation, static_cast<int>(4.5 * deviation));
    Image<float> few({picture.size.width, picture.size.height / step + 2 * steps + 2}, 4);
    parallel_for(few.size.height, [&](std::size_t index) {
        const int row = static_cast<int>(index);
        blur_row(picture, row * step - reach, down, across, few.at(0, row));
    });
    parallel_for(picture.size.height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        const int nearest = (y + step / 2) / step;
        sum_lines(
            gaussian_weights(each, reach, step, nearest * step - y), 4 * picture.size.width,
            [&](int tap) { return few.at(0, nearest + tap); }, picture.at(0, y));
    });
}

}  // namespace

void box_blur(Image<float>& picture, int radius) {
    const auto [width, height] = picture.size;
    Image<float> across(picture.size, 4);
    parallel_for(height, [&](std::size_t y) {
        slide_box<4>(picture.at(0, static_cast<int>(y)), across.at(0, static_cast<int>(y)), 4, width, radius);
    });
    constexpr int strip = 32;
    parallel_ranges(width, strip, [&](std::size_t begin, std::size_t end) {
        auto x = static_cast<int>(begin);
        if (end - begin == strip)
            return slide_box<4 * strip>(across.at(x, 0), picture.at(x, 0), 4 * width, height, radius);
        for (; x < width; ++x) slide_box<4>(across.at(x, 0), picture.at(x, 0), 4 * width, height, radius);
    });
}

void gaussian_blur(Image<float>& picture, int radius) {
    if (radius == 0) return;
    const double deviation = radius / 3.0;
    constexpr int widest_in_full = 12;
    if (radius > widest_in_full) return blur_through_few_rows(picture, deviation);
    const std::vector<float> weights = gaussian_weights(deviation, radius);
    Image<float> blurred(picture.size, 4);
    parallel_for(picture.size.height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        blur_row(picture, y, weights, weights, blurred.at(0, y));
    });
    picture = std::move(blurred);
}

}  // namespace tondo
