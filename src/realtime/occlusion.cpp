#include "realtime/occlusion.hpp"

#include "base/parallel.hpp"
#include "math/warps.hpp"

namespace tondo {
namespace {

using Twins = TwinFloats;

// All pixels of a row look the same ways, so that their depths are plain loads. Four rows in turn share out the ways.
constexpr int row_phases = 4;
constexpr int direction_count = 8;
constexpr int step_count = 6;

/// Rows of floats that can be read beyond each edge, where they are 0.
class Padded {
public:
    Padded(Size size, int margin)
        : size_(size),
          margin_(margin),
          pitch_(size.width + 2 * margin + twin_lane_count),
          values_(std::size_t{1} * pitch_ * (size.height + 1)) {
        std::ranges::fill(values_, 0);
    }

    float* row(int y) { return &values_[std::ptrdiff_t{y} * pitch_ + margin_]; }
    /// A row above or below the picture is the spare one.
    const float* row(int y) const {
        return &values_[std::ptrdiff_t{y < 0 || y >= size_.height ? size_.height : y} * pitch_ + margin_];
    }

private:
    Size size_;
    int margin_;
    int pitch_;
    Buffer<float> values_;
};

/// The plane of each pixel, with heights towards the eye in pixels' widths.
struct Planes {
    Twins depth, scale;
    Vec2<Twins> slope;

    TONDO_KERNEL Planes(const Padded& depths, const View& view, int x, int y)
        : depth(load_twin(depths.row(y) + x)), scale(pixels_per_depth(view, depth)) {
        // The gentler side is the one that is more likely on the same surface.
        const auto gentler = [&](const float* before, const float* after) {
            const Twins rise = depth - load_twin(before);
            const Twins next_rise = load_twin(after) - depth;
            return select(abs(rise) < abs(next_rise), rise, next_rise) * scale;
        };
        slope = {gentler(depths.row(y) + x - 1, depths.row(y) + x + 1),
                 gentler(depths.row(y - 1) + x, depths.row(y + 1) + x)};
    }

    TONDO_KERNEL Twins rise_to(const Twins& other_depth) const { return (other_depth - depth) * scale; }
    TONDO_KERNEL Twins rise_along(const Vec2f& offset) const { return slope.x * offset.x + slope.y * offset.y; }
};

struct Step {
    Vec2<int> pixels;
    Vec2f offset;
    float length2;
};
using Pattern = std::array<std::array<Step, step_count>, direction_count>;

/// Steps that grow by a constant factor, from the next pixel out to `reach`.
Pattern make_pattern(int phase, int reach) {
    Pattern pattern;
    for (int direction = 0; direction < direction_count; ++direction) {
        const Vec2f heading = on_circle((to_float(direction) + to_float(phase) / row_phases) / direction_count);
        const float stagger =
            (to_float((phase * 3 + direction % 2 * 2) % row_phases) + to_float(direction / 2 % 2) / 2) / row_phases;
        for (int step = 0; step < step_count; ++step) {
            const float length = 1.2F * std::pow(to_float(reach) / 1.2F, (to_float(step) + stagger) / step_count);
            const Vec2<int> pixels{round_to_int(heading.x * length), round_to_int(heading.y * length)};
            pattern[direction][step] = {pixels, convert<float>(pixels), to_float(square(pixels.x) + square(pixels.y))};
        }
    }
    return pattern;
}

Twins open_share(const Padded& depths, const Planes& planes, const Pattern& pattern, int x, int y) {
    // What stands farther above the plane than this many times its distance is in front, and hides nothing.
    constexpr float steepest = 4;
    // Neighbouring facets of a smooth mesh rise about this much.
    constexpr float least_sine = 0.08F;
    const Twins cos_view = inverse_sqrt(1 + square(planes.slope.x) + square(planes.slope.y));
    Twins hidden = 0;
    for (const auto& steps : pattern) {
        Twins horizon = least_sine;
        for (const auto& [pixels, offset, length2] : steps) {
            const Twins other = load_twin(depths.row(y + pixels.y) + x + pixels.x);
            const Twins rise = planes.rise_to(other);
            const Twins height = (rise - planes.rise_along(offset)) * cos_view;
            const Twins nearness = 1 - square(rise) * (1 / (square(steepest) * length2));
            const Twins sine = height * inverse_sqrt(length2 + square(rise)) * saturate(1.3F * nearness);
            horizon = max(horizon, select(other > 0, sine, Twins(0)));
        }
        hidden += square(horizon) - square(least_sine);
    }
    // Sparse steps and the picture's edges miss some of what there is.
    return saturate(1 - hidden * (1.4F / direction_count));
}

/// Over four pixels along `step`, of those that are on the same surface.
Twins smoothed(const Padded& open, const Padded& depths, const Planes& planes, const Vec2<int>& step, int x, int y) {
    Twins sum = load_twin(open.row(y) + x);
    Twins total = 1;
    for (const int count : {-2, -1, 1, 2}) {
        const Vec2<int> offset = step * count;
        const Twins gap = planes.rise_to(load_twin(depths.row(y + offset.y) + x + offset.x)) -
                          planes.rise_along(convert<float>(offset));
        const Twins weight = saturate(1.5F - abs(gap) / (2 + abs(planes.rise_along(convert<float>(offset))))) *
                             (count % 2 == 0 ? 0.5F : 1);
        sum += load_twin(open.row(y + offset.y) + x + offset.x) * weight;
        total += weight;
    }
    return sum / total;
}

View occlusion_view(const View& view) {
    return view.size.area() > Size{640, 640}.area() ? view.scaled(0.5) : view.scaled(1);
}

}  // namespace

ScreenOcclusion::ScreenOcclusion(const PreparedScene& scene, const View& view, DepthPainter& painter)
    : view_(occlusion_view(view)), projection_(view_.projection), texels_(view_.size, 2) {
    const auto [width, height] = view_.size;
    const int reach = max(2, min(width, height) / 4);
    Padded depths(view_.size, reach);
    const Image<float> drawn = painter.draw(scene, view_, {.without = any_glass});
    for (int y = 0; y < height; ++y) std::copy_n(drawn.at(0, y), width, depths.row(y));

    const auto for_each_vector = [&](const auto& work) {
        parallel_for(height, [&](std::size_t row) {
            const int y = static_cast<int>(row);
            for (int x = 0; x < width; x += twin_lane_count) work(x, y, any(load_twin(depths.row(y) + x) > 0));
        });
    };
    std::array<Pattern, row_phases> patterns;
    for (int phase = 0; phase < row_phases; ++phase) patterns[phase] = make_pattern(phase, reach);
    Padded open(view_.size, 2);
    Padded down(view_.size, 2);
    for_each_vector([&](int x, int y, bool is_drawn) {
        if (is_drawn) store(open.row(y) + x, open_share(depths, {depths, view_, x, y}, patterns[y % row_phases], x, y));
    });
    for_each_vector([&](int x, int y, bool is_drawn) {
        if (is_drawn) store(down.row(y) + x, smoothed(open, depths, {depths, view_, x, y}, {0, 1}, x, y));
    });
    for_each_vector([&](int x, int y, bool is_drawn) {
        std::array<float, twin_lane_count> shares{};
        store(shares.data(), is_drawn ? smoothed(down, depths, {depths, view_, x, y}, {1, 0}, x, y) : Twins(1));
        for (int lane = 0; lane < min(twin_lane_count, width - x); ++lane) {
            const float depth = depths.row(y)[x + lane];
            texels_.at(x + lane, y)[0] = depth > 0 ? shares[lane] : 1;
            texels_.at(x + lane, y)[1] = depth;
        }
    });
}

TwinFloats ScreenOcclusion::at(const Vec3<TwinFloats>& position) const {
    const ClipPoint<Twins> clip = clip_point(projection_.point(position), view_.is_orthographic);
    const Twins inverse_w = 1 / clip.w;
    const auto [width, height] = view_.size;
    const Twins x = clamp(clip.x * inverse_w + to_float(width / 2), 0, to_float(width) - 1.01F);
    const Twins y = clamp(clip.y * inverse_w + to_float(height / 2), 0, to_float(height) - 1.01F);
    const Twins depth = clip.z * inverse_w;
    const Twins scale = pixels_per_depth(view_, depth);

    // Texels count by how near their depth is. A surface that is in none of them, such as glass, is left open.
    Twins sum = 1e-4F;
    Twins total = 1e-4F;
    const Gather<TwinInts> corner((to_int(y) * width + to_int(x)) << 1);
    for (int row = 0; row < 2; ++row) {
        const Vec4<Twins> pair = corner.floats(texels_.at(0, row));
        const Twins down = 1.02F - abs(y - floor(y) - to_float(row));
        const Twins left = down * (1.02F - (x - floor(x))) / (1 + square((pair.y - depth) * scale));
        const Twins right = down * (0.02F + x - floor(x)) / (1 + square((pair.w - depth) * scale));
        sum += pair.x * left + pair.z * right;
        total += left + right;
    }
    return sum / total;
}

}  // namespace tondo
