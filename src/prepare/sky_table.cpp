#include "prepare/sky_table.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "image/resample.hpp"
#include "math/sequence.hpp"
#include "math/vectors.hpp"

namespace tondo {
namespace {

/// The mean of each texel's brightness as it is filtered, which takes in a little of its neighbours.
Image<float> filtered_brightness(const Image<float>& panorama) {
    const auto [width, height] = panorama.size;
    Image<float> brightness(panorama.size, 1);
    parallel_for(height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        const auto column = [&](int x) {
            const auto at = [&](int near_y) {
                const float* const rgb = panorama.at(x, std::clamp(near_y, 0, height - 1));
                return rgb[0] + rgb[1] + rgb[2];
            };
            return at(y - 1) + 6 * at(y) + at(y + 1);
        };
        float before = column(width - 1);
        float here = column(0);
        for (int x = 0; x < width; ++x) {
            const float after = column(x + 1 == width ? 0 : x + 1);
            *brightness.at(x, y) = std::exchange(before, here) + 6 * here + after;
            here = after;
        }
    });
    return brightness;
}

/// Cuts at the median of the light, `depth` times over (Debevec 2005).
void cut_beams(std::span<Beam> beams, int depth, std::vector<Beam>& cut) {
    Vec3f sum{};
    Vec3f squares{};
    Vec3f total{};
    for (const auto& [direction, irradiance] : beams) {
        sum = sum + direction * luminance(irradiance);
        squares = squares + direction * direction * luminance(irradiance);
        total = total + irradiance;
    }
    if (depth == 0 || beams.size() == 1) {
        cut.insert(cut.end(), std::size_t{1} << depth, {normalize(sum), total / to_float(1 << depth)});
        return;
    }
    const Vec3f spread = squares - sum * (sum / luminance(total));
    const int axis = largest_axis(spread);
    std::ranges::stable_sort(beams, {}, [&](const Beam& beam) { return beam.direction[axis]; });
    std::size_t count = 1;
    for (float before = luminance(beams[0].irradiance);
         count + 1 < beams.size() && before + luminance(beams[count].irradiance) / 2 < luminance(total) / 2; ++count) {
        before += luminance(beams[count].irradiance);
    }
    cut_beams(beams.first(count), depth - 1, cut);
    cut_beams(beams.subspan(count), depth - 1, cut);
}

/// Samples the sky both by its table and by `draw`, whose density is `density(direction)`, and cuts what `weight`
/// leaves of it into beams.
template <class Draw, class Density, class Weight>
std::vector<Beam> sample_beams(const EnvironmentData& environment, const SkyTable& table, int depth, const Draw& draw,
                               const Density& density, const Weight& weight) {
    constexpr int sample_count = 4096;
    std::vector<Beam> beams;
    const auto add = [&](const SkySample<float>& sample) {
        const Vec3f irradiance =
            sample.radiance * weight(sample.direction) / (sample_count * (sample.density + density(sample.direction)));
        if (weight(sample.direction) > 0 && luminance(irradiance) > 0) beams.push_back({sample.direction, irradiance});
    };
    for (int index = 0; index < sample_count; ++index) {
        const Vec2f u = Sequence<float>::at(0, index).pair(0);
        add(look_at_sky(environment, table, draw(u)));
        if (table.quads != nullptr) add(sample_sky(environment, table, u));
    }
    std::vector<Beam> cut;
    if (!beams.empty()) cut_beams(beams, depth, cut);
    return cut;
}

}  // namespace

SkyStorage::SkyStorage(const Image<float>& panorama)
    : depth_(std::clamp(std::bit_width(static_cast<unsigned>(panorama.size.width - 1)), 4, 10)) {
    const int side = 1 << depth_;
    Image<float> cells = resample(filtered_brightness(panorama), {side, side});
    const auto row_of = [&](int y) { return std::span(cells.at(0, y), side); };
    const auto row_area = [&](int y) {
        return std::sin((to_float(y) + 0.5F) * pi / to_float(side)) * (pi / 2) / to_float(side * side);
    };
    const auto integral = [&] {
        double sum = 0;
        for (int y = 0; y < side; ++y) sum += std::reduce(row_of(y).begin(), row_of(y).end(), 0.0) * row_area(y);
        return static_cast<float>(sum);
    };
    const float mean = integral();
    for (float& cell : cells.values) cell = max(0.F, cell - 0.8F * mean);
    const float excess = integral();
    if (!(excess > 0.21F * mean)) return;

    // One more than the tree needs, as the last cell is read with the three words after it.
    quads_.resize(SkyTable::level_start(depth_) + 1, Vec4f{});
    for (int level = depth_ - 1; level >= 0; --level) {
        const auto child = [&](int x, int y) {
            if (level == depth_ - 1) return *cells.at(x, y) * row_area(y) / excess;
            const Vec4f& quad = quads_[SkyTable::level_start(level + 1) + (y << (level + 1)) + x];
            return quad.x + quad.y + quad.z + quad.w;
        };
        parallel_for(std::size_t{1} << level, [&](std::size_t row) {
            const int y = static_cast<int>(row);
            for (int x = 0; x < 1 << level; ++x) {
                quads_[SkyTable::level_start(level) + (y << level) + x] = {
                    child(2 * x, 2 * y), child(2 * x + 1, 2 * y), child(2 * x, 2 * y + 1), child(2 * x + 1, 2 * y + 1)};
            }
        });
    }
}

SplitSky split_sky(const EnvironmentData& environment, const SkyTable& table, const Transform& world_from_frame,
                   int depth) {
    const Affine to_world(world_from_frame);
    const Affine to_frame(world_from_frame.inverse());
    const auto cosine = [&](const Vec3f& direction) { return dot(direction, to_world.z); };
    SplitSky sky;
    for (const Beam& beam : sample_beams(
             environment, table, depth, [&](const Vec2f& u) { return to_world.vector(by_cosine(u)); },
             [&](const Vec3f& direction) { return cosine(direction) / pi; }, cosine)) {
        sky.directions.push_back(to_frame.vector(beam.direction));
        sky.irradiance += luminance(beam.irradiance);
    }
    return sky;
}

std::vector<Beam> sky_beams(const EnvironmentData& environment, const SkyTable& table, int depth) {
    return sample_beams(
        environment, table, depth, [](const Vec2f& u) { return on_cap(u, 2.F); },
        [](const Vec3f& /*direction*/) { return 1 / (4 * pi); }, [](const Vec3f& /*direction*/) { return 1.F; });
}

}  // namespace tondo
