#include "vector/fills.hpp"

#include "image/tone_curves.hpp"
#include "realtime/shader.hpp"
#include "vector/gather.hpp"
#include "vector/hiding.hpp"

namespace tondo {
namespace {

constexpr std::size_t polygons_per_job = 64;
/// A polygon is split if a channel of one of its pixels is off by more levels than the first, and the squares of all
/// their errors add up to more than the second.
constexpr float visible_error = 5;
constexpr float visible_squared_errors = 1200;
constexpr int cut_directions = 12;
constexpr int cut_places = 32;
constexpr int deepest_cut = 40;

struct ColorSample {
    Vec2f point;
    std::int32_t element;
    Vec4f levels;  ///< sRGB times alpha, and alpha, from 0 to 255.
};

float squared_size(const Vec4f& v) { return dot(v.xyz(), v.xyz()) + square(v.w); }

/// One thread's means to shade points of elements.
class SampleShader {
public:
    void shade(std::span<ColorSample> samples, const SceneView& seen, const Lighting& lighting, const Finish& finish) {
        if (!std::exchange(has_lights_, true)) lights_.gather(lighting, seen.grid.picture());
        while (!samples.empty()) {
            const DrawView& draw = seen.draw_of(samples[0].element);
            const auto count = static_cast<std::size_t>(load_batch(samples, seen));
            shader_.shade(draw, batch_, seen.view, lighting, lights_, layers_);
            if (draw.draw->alpha_mode == AlphaMode::mask) {
                points_.find_surfaces(draw, draw.needs, batch_);
                points_.find_materials(draw, batch_.vectors());
            }
            for (int layer = 0; layer < batch_.run_count; ++layer) {
                const std::size_t first = std::size_t{lane_count} * layer;
                read_layer(*draw.draw, layer, finish,
                           samples.subspan(first, std::min<std::size_t>(lane_count, count - first)));
            }
            samples = samples.subspan(count);
        }
    }

private:
    /// As many as fit and belong to one draw, in one layer for each vector.
    int load_batch(std::span<const ColorSample> samples, const SceneView& seen) {
        const auto draw_of = [&](int index) { return seen.scene.draw_of(samples[index].element); };
        int count = 1;
        while (count < Batch::capacity && count < std::ssize(samples) && draw_of(count) == draw_of(0)) ++count;
        batch_.count = count;
        for (int index = 0; index < batch_.vectors() * twin_lane_count; ++index) {
            const ColorSample& sample = samples[std::min(index, count - 1)];
            batch_.element[index] = sample.element, batch_.x[index] = sample.point.x, batch_.y[index] = sample.point.y;
        }
        layers_.clear();
        for (batch_.run_count = 0; batch_.run_count * lane_count < count; ++batch_.run_count) {
            batch_.runs[batch_.run_count] = {batch_.run_count, all_lanes, batch_.run_count * lane_count};
            layers_.add_opaque(0, 0, 0);
            layers_[batch_.run_count].color = {0, 0, 0, 1};
        }
        return count;
    }

    void read_layer(const Draw& draw, int layer, const Finish& finish, std::span<ColorSample> samples) const {
        Floats alpha = layers_[layer].color.w;
        if (draw.alpha_mode == AlphaMode::mask) {
            const TwinFloats& twin = points_.materials[layer / 2].alpha;
            alpha = select((layer % 2 == 0 ? twin.first : twin.second) >= draw.material->alpha_cutoff, 1, Floats(0));
        }
        const Vec3<Floats> shown = apply_tone_curve(finish.tone_curve, layers_[layer].color.xyz() * finish.exposure);
        const Vec3<LaneArray<float>> levels =
            each(shown, [&](Floats it) { return lanes_of(to_float(srgb_level(it)) * alpha); });
        const LaneArray<float> alphas = alpha * 255;
        for (int lane = 0; lane < std::ssize(samples); ++lane)
            samples[lane].levels = {levels.x[lane], levels.y[lane], levels.z[lane], alphas[lane]};
    }

    Batch batch_;
    Layers layers_;
    LightList lights_;
    bool has_lights_ = false;
    Shader shader_;
    BatchPoints points_;
};

/// The line whose two sides have the least squared error about their means, if any has samples on both.
std::optional<ScreenLinear> best_cut(std::span<const Vec2d> outline, std::span<const ColorSample> samples,
                                     const Vec4f& mean) {
    // A few thousand tell as much as all. The step is odd, so that it does not keep to columns.
    const std::size_t step = samples.size() / 2048 | 1U;
    std::optional<ScreenLinear> best;
    float best_gain = -1;
    for (int direction = 0; direction < cut_directions; ++direction) {
        const double angle = std::numbers::pi * direction / cut_directions;
        ScreenLinear across{std::cos(angle), std::sin(angle), 0};
        const auto [low, high] = range_over(outline, across);
        const double scale = cut_places / (high - low);
        across = {across.per_x * scale, across.per_y * scale, -low * scale};
        std::array<Vec4f, cut_places> sums{};
        std::array<float, cut_places> counts{};
        Vec4f sum{};
        float count = 0;
        for (std::size_t index = 0; index < samples.size(); index += step, ++count) {
            const int place =
                std::clamp(static_cast<int>(across.at(convert<double>(samples[index].point))), 0, cut_places - 1);
            sums[place] = sums[place] + (samples[index].levels - mean);
            sum = sum + (samples[index].levels - mean);
            ++counts[place];
        }
        Vec4f sum_before{};
        float before = 0;
        for (int place = 0, last_used = 0; place < cut_places; ++place) {
            if (counts[place] == 0) continue;
            // The small last term prefers the middle where nothing is gained, as on a chequerboard.
            const float balance = before * (count - before) / count;
            const float gain =
                before == 0 ? -1
                            : balance * (squared_size(sum_before / before - (sum - sum_before) / (count - before)) + 1);
            if (gain > best_gain) {
                best_gain = gain;
                best = across - ScreenLinear{0, 0, (last_used + 1 + place) / 2.0};
            }
            sum_before = sum_before + sums[place], before += counts[place], last_used = place;
        }
    }
    return best;
}

void add_fills(Polygon polygon, std::span<ColorSample> samples, int depth, std::vector<Fill>& fills) {
    Vec4d sum{};
    for (const ColorSample& sample : samples) sum = sum + convert<double>(sample.levels);
    const Vec4f mean = convert<float>(sum / static_cast<double>(samples.size()));
    float worst = 0;
    float squared_errors = 0;
    for (const ColorSample& sample : samples) {
        const Vec4f error = sample.levels - mean;
        worst = std::max({worst, abs(error.x), abs(error.y), abs(error.z), abs(error.w)});
        squared_errors += squared_size(error);
    }
    const bool is_uneven = worst > visible_error && squared_errors > visible_squared_errors && samples.size() >= 4;
    if (const auto cut = is_uneven && depth < deepest_cut ? best_cut(polygon.outline, samples, mean) : std::nullopt) {
        const auto is_before = [&](const ColorSample& sample) { return cut->at(convert<double>(sample.point)) < 0; };
        const std::size_t after = std::ranges::partition(samples, is_before).size();
        Outline first = part_of(polygon.outline, -*cut);
        Outline second = part_of(polygon.outline, *cut);
        if (after > 0 && after < samples.size() && !first.empty() && !second.empty()) {
            add_fills(polygon.with(std::move(first)), samples.first(samples.size() - after), depth + 1, fills);
            return add_fills(polygon.with(std::move(second)), samples.last(after), depth + 1, fills);
        }
    }
    if (mean.w < 0.5F) return;
    const Vec3f straight = mean.xyz() * (255 / mean.w);
    const auto color = convert<std::uint8_t>(Vec4f{straight.x, straight.y, straight.z, mean.w} + 0.5F);
    polygon.is_opaque = color.w == 255;
    fills.push_back({std::move(polygon), color});
}

/// About one for each visible pixel of it, or else its middle.
void add_samples(const Polygon& polygon, const NearnessPicture& nearest, std::vector<ColorSample>& samples) {
    const std::size_t before = samples.size();
    const double spacing = nearest.spacing();
    const double pitch = std::ceil(1 / spacing) * spacing;
    const auto is_on_lattice = [&](double at) {
        return at + spacing / 4 - pitch * std::floor((at + spacing / 4) / pitch) < spacing;
    };
    nearest.read(polygon.outline, 0, [&](const Vec2d& at, float sample) {
        if (is_on_lattice(at.y) && is_on_lattice(at.x) && shows_at(polygon, at, sample))
            samples.push_back({convert<float>(at), polygon.element});
    });
    if (samples.size() < before + 4) {
        if (area_of(polygon.outline) < 4 * square(pitch)) samples.resize(before);
        if (samples.size() == before) samples.push_back({convert<float>(middle_of(polygon.outline)), polygon.element});
    }
}

}  // namespace

std::vector<Fill> fill_polygons(const std::vector<Polygon>& polygons, const NearnessPicture& nearest,
                                const SceneView& seen, const Lighting& lighting, const Finish& finish) {
    // Large polygons get a job each.
    std::vector<std::size_t> starts{0};
    double area = 0;
    for (std::size_t index = 0; index < polygons.size(); ++index) {
        area += area_of(polygons[index].outline);
        if (index + 1 == polygons.size() || index + 1 - starts.back() == polygons_per_job || area > 16384) {
            starts.push_back(index + 1);
            area = 0;
        }
    }
    Buffer<SampleShader> shaders(thread_count());
    std::vector<std::vector<Fill>> parts(starts.size() - 1);
    parallel_for(parts.size(), [&](std::size_t job, int worker) {
        const auto own = std::span(polygons).subspan(starts[job], starts[job + 1] - starts[job]);
        std::vector<ColorSample> samples;
        std::vector<std::size_t> ends{0};
        for (const Polygon& polygon : own) {
            add_samples(polygon, nearest, samples);
            ends.push_back(samples.size());
        }
        shaders[worker].shade(samples, seen, lighting, finish);
        for (std::size_t index = 0; index < own.size(); ++index)
            add_fills(own[index], std::span(samples).subspan(ends[index], ends[index + 1] - ends[index]), 0,
                      parts[job]);
    });
    return joined(parts);
}

}  // namespace tondo
