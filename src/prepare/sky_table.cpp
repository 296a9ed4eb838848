#include "prepare/sky_table.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "image/resample.hpp"
#include "math/sequence.hpp"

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

struct Beam {
    Vec3f direction;
    float irradiance;
};

void cut_beams(std::span<Beam> beams, int depth, std::vector<Vec3f>& directions) {
    Vec3f sum{};
    Vec3f squares{};
    float total = 0;
    for (const auto& [direction, irradiance] : beams) {
        sum = sum + direction * irradiance;
        squares = squares + direction * direction * irradiance;
        total += irradiance;
    }
    if (depth == 0 || beams.size() == 1) {
        directions.insert(directions.end(), std::size_t{1} << depth, normalize(sum));
        return;
    }
    const Vec3f spread = squares - sum * (sum / total);
    const int axis = spread.x > spread.y ? 0 : 1;
    std::ranges::stable_sort(beams, {}, [&](const Beam& beam) { return beam.direction[axis]; });
    std::size_t count = 1;
    for (float before = beams[0].irradiance;
         count + 1 < beams.size() && before + beams[count].irradiance / 2 < total / 2; ++count) {
        before += beams[count].irradiance;
    }
    cut_beams(beams.first(count), depth - 1, directions);
    cut_beams(beams.subspan(count), depth - 1, directions);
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
    constexpr int sample_count = 4096;
    const Affine to_world(world_from_frame);
    const Affine to_frame(world_from_frame.inverse());
    std::vector<Beam> beams;
    SplitSky sky;
    const auto add = [&](const SkySample<float>& sample) {
        const Vec3f direction = to_frame.vector(sample.direction);
        const float irradiance =
            luminance(sample.radiance) * direction.z / (sample_count * (sample.density + direction.z / pi));
        if (!(direction.z > 0 && irradiance > 0)) return;
        beams.push_back({direction, irradiance});
        sky.irradiance += irradiance;
    };
    for (int index = 0; index < sample_count; ++index) {
        const Vec2f u = Sequence<float>::at(0, index).pair(0);
        add(look_at_sky(environment, table, to_world.vector(by_cosine(u))));
        if (table.quads != nullptr) add(sample_sky(environment, table, u));
    }
    if (!beams.empty()) cut_beams(beams, depth, sky.directions);
    return sky;
}

}  // namespace tondo
