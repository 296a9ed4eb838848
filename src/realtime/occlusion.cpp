#include "realtime/occlusion.hpp"

#include "base/parallel.hpp"
#include "math/warps.hpp"

namespace tondo {
namespace {

using Twins = TwinFloats;

// All pixels of a row look the same ways, so that their depths are plain loads. Eight rows in turn share out the ways.
constexpr int row_phases = 8;
constexpr int slice_count = 4;
constexpr int step_count = 6;
constexpr int widest_stride = 4;
/// How far a pixel looks, as a share of the picture's shorter side.
constexpr float reach_share = 0.25F;
/// A horizon this steep hides nothing. More would put a dark halo behind things that stand well in front.
constexpr float steepest = 4.5F;
/// A horizon must rise by this, so that the facets of a smooth surface do not hide one another.
constexpr float least_slope = 0.04F;

/// Rows of floats that can be read beyond each edge, where they are 0.
class Padded {
public:
    Padded(Size size, int margin)
        : size_(size),
          margin_(margin),
          pitch_(size.width + 2 * margin + twin_lane_count),
          values_(std::size_t{1} * pitch_ * (size.height + 1)) {
        clear_row(size.height);
    }

    /// Must come before any other use of the row.
    void clear_row(int y) { std::fill_n(row(y) - margin_, pitch_, 0); }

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
    float length, inverse_length;
};
/// A plane through the eye, and the steps to take each way along it.
struct Slice {
    Vec2f heading;
    std::array<std::array<Step, step_count>, 2> sides;
};
using Pattern = std::array<Slice, slice_count>;

/// Steps grow by a constant factor, from the next pixel out to `reach`.
Pattern make_pattern(int phase, int reach) {
    Pattern pattern;
    for (int index = 0; index < slice_count; ++index) {
        Slice& slice = pattern[index];
        slice.heading =
            on_circle((to_float(index) + (to_float(phase * 5 % row_phases) + 0.5F) / row_phases) / (2 * slice_count));
        const float stagger = to_float((phase * 3 + index * 2) % row_phases) / row_phases;
        for (int step = 0; step < 2 * step_count; ++step) {
            const float distance = 1.5F * std::pow(to_float(reach) / 1.5F, (to_float(step / 2) + stagger) / step_count);
            const Vec2f exact = slice.heading * (step % 2 == 0 ? distance : -distance);
            const Vec2<int> pixels{round_to_int(exact.x), round_to_int(exact.y)};
            const float length = std::hypot(to_float(pixels.x), to_float(pixels.y));
            slice.sides[step % 2][step / 2] = {pixels, convert<float>(pixels), length, 1 / length};
        }
    }
    return pattern;
}

/// To within 0.0001 (Abramowitz and Stegun 4.4.45).
TONDO_KERNEL Twins arc_cosine(const Twins& cosine) {
    const Twins size = min(abs(cosine), 1.F);
    const Twins angle = sqrt(1 - size) * (1.5707288F + size * (-0.2121144F + size * (0.0742610F - 0.0187293F * size)));
    return select(cosine < 0, pi - angle, angle);
}

/// Within each slice, the cosine-weighted arc between the two horizons is open (Jimenez et al. 2016).
Twins open_share(const Padded& depths, const Planes& planes, const Pattern& pattern, int x, int y) {
    Twins open = 0;
    Twins whole = 0;
    for (const auto& [heading, sides] : pattern) {
        for (int side = 0; side < 2; ++side) {
            const Twins slope = planes.rise_along(side == 0 ? heading : heading * -1.F);
            // How much steeper than the surface the horizon is. What is far in front is taken to be thin, and hides
            // less.
            Twins excess = 0;
            for (const auto& [pixels, offset, length, inverse_length] : sides[side]) {
                const Twins other = load_twin(depths.row(y + pixels.y) + x + pixels.x);
                const Twins rise = planes.rise_to(other) * inverse_length;
                const Twins nearness = saturate(2 - (rise - max(slope, 0.F)) * (2 / steepest));
                excess = max(excess, select(other > 0, (rise - planes.rise_along(offset) * inverse_length) * nearness,
                                            Twins(0)));
            }
            // The integral of the cosine from the view axis down to a horizon, but for a factor that all share.
            const auto arc = [&](const Twins& horizon) {
                const Twins sine = inverse_sqrt(1 + square(horizon));
                return square(sine) - slope * (arc_cosine(horizon * sine) - horizon * square(sine));
            };
            open += arc(slope + max(Twins(0), excess - least_slope * (1 + square(slope))));
            whole += arc(slope);
        }
    }
    return saturate(open / whole);
}

/// Over four pixels along `step`, of those that are on the same surface.
Twins smoothed(const Padded& open, const Padded& depths, const Planes& planes, const Vec2<int>& step, int x, int y) {
    Twins sum = load_twin(open.row(y) + x);
    Twins total = 1;
    for (const int count : {-2, -1, 1, 2}) {
        const Vec2<int> offset = step * count;
        const Twins other = load_twin(depths.row(y + offset.y) + x + offset.x);
        const Twins expected = planes.rise_along(convert<float>(offset));
        const Twins likeness = saturate(1.5F - abs(planes.rise_to(other) - expected) / (2 + abs(expected)));
        const Twins weight = select(other > 0, likeness * (count % 2 == 0 ? 0.5F : 1), Twins(0));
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
    const int reach = max(2 * widest_stride, to_int(reach_share * min(width, height)));
    Padded depths(view_.size, reach);
    Padded open(view_.size, 2 * widest_stride);
    Padded other(view_.size, 2 * widest_stride);
    const auto for_each_row = [&](const auto& work) {
        parallel_ranges(height, row_phases, [&](std::size_t begin, std::size_t end) {
            for (std::size_t y = begin; y < end; ++y) work(static_cast<int>(y));
        });
    };
    const Image<float> drawn = painter.draw(scene, view_, {.without = any_glass});
    for_each_row([&](int y) {
        for (Padded* const plane : {&depths, &open, &other}) plane->clear_row(y);
        std::copy_n(drawn.at(0, y), width, depths.row(y));
    });

    const auto for_each_vector = [&](const auto& work) {
        for_each_row([&](int y) {
            for (int x = 0; x < width; x += twin_lane_count) work(x, y, any(load_twin(depths.row(y) + x) > 0));
        });
    };
    std::array<Pattern, row_phases> patterns;
    for (int phase = 0; phase < row_phases; ++phase) patterns[phase] = make_pattern(phase, reach);
    for_each_vector([&](int x, int y, bool is_drawn) {
        if (is_drawn) store(open.row(y) + x, open_share(depths, {depths, view_, x, y}, patterns[y % row_phases], x, y));
    });
    // The first two join the rows' phases, and the rest hide the steps.
    for (const Vec2<int>& stride : {Vec2<int>{0, 1}, Vec2<int>{0, 2}, Vec2<int>{widest_stride, 0}}) {
        for_each_vector([&](int x, int y, bool is_drawn) {
            if (is_drawn) store(other.row(y) + x, smoothed(open, depths, {depths, view_, x, y}, stride, x, y));
        });
        std::swap(open, other);
    }
    for_each_vector([&](int x, int y, bool is_drawn) {
        const Twins depth = load_twin(depths.row(y) + x);
        const Twins share =
            is_drawn ? select(depth > 0, smoothed(open, depths, {depths, view_, x, y}, {1, 0}, x, y), Twins(1)) : 1;
        const std::array texels{zip_lo(share.first, depth.first), zip_hi(share.first, depth.first),
                                zip_lo(share.second, depth.second), zip_hi(share.second, depth.second)};
        std::memcpy(texels_.at(x, y), texels.data(), 2 * sizeof(float) * min(twin_lane_count, width - x));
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
