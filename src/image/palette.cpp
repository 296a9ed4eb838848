#include "image/palette.hpp"

#include <algorithm>
#include <span>

#include "base/parallel.hpp"
#include "image/palette_space.hpp"

namespace tondo {
namespace {

constexpr std::size_t most_exact_colors = 1 << 20;
constexpr std::size_t most_training_colors = 1 << 16;
constexpr int lloyd_rounds = 16;
/// A colour with this share of the pixels is a flat area's.
constexpr double flat_share = 0.02;

using Counted = ColorCounts::Entry;

struct Swatch {
    Vec4f point;
    PackedColor color;
    double weight;
};

/// Weighted sums of points.
struct Moments4 {
    double weight = 0;
    Vec4d sum{};

    void add(const Vec4d& point, double point_weight) { weight += point_weight, sum = sum + point * point_weight; }
    Vec4d mean() const { return sum / weight; }
};

/// Frequent colours as they are, and a fair sample of the rest, each standing for those that were passed over.
std::vector<Swatch> swatches_of(std::span<const Counted> colors) {
    const auto kept_at = [&](double step) {
        double kept = 0;
        for (const Counted& entry : colors) kept += std::min(1.0, static_cast<double>(entry.count) / step);
        return kept;
    };
    double step = 1;
    while (kept_at(step) > most_training_colors) step *= 2;
    std::vector<Swatch> swatches;
    std::vector<PackedColor> chosen;
    double owed = 0;
    for (const auto& [color, count] : colors) {
        const auto weight = static_cast<double>(count);
        if (weight < step) {
            owed += weight;
            if (owed < step) continue;
            owed -= step;
        }
        swatches.push_back({{}, color, std::max(weight, step)});
        chosen.push_back(color);
    }
    for (std::size_t index = 0; const Vec4f& point : perceptual(chosen)) swatches[index++].point = point;
    return swatches;
}

struct SwatchGroup {
    std::span<Swatch> swatches;
    Vec4d mean{};
    Vec4d widest{1, 0.5, 0.25, 0.125};  ///< The principal axis.
    double spread = 0;                  ///< The squared error along it.

    explicit SwatchGroup(std::span<Swatch> members) : swatches(members) {
        Moments4 moments;
        for (const Swatch& swatch : swatches) moments.add(convert<double>(swatch.point), swatch.weight);
        mean = moments.mean();
        for (int round = 0; round < 4 && swatches.size() > 1; ++round) {
            Vec4d next{};
            for (const Swatch& swatch : swatches) next = next + offset_of(swatch) * (along(swatch) * swatch.weight);
            spread = std::sqrt(inner(next, next));
            if (spread > 0) widest = next / spread;
        }
    }
    Vec4d offset_of(const Swatch& swatch) const { return convert<double>(swatch.point) - mean; }
    double along(const Swatch& swatch) const { return inner(offset_of(swatch), widest); }
};

/// Halves the group with the largest error, over and over (Orchard and Bouman 1991).
std::vector<Vec4f> first_centers(std::span<Swatch> swatches, std::size_t count) {
    std::vector groups{SwatchGroup(swatches)};
    while (groups.size() < count) {
        SwatchGroup& worst = *std::ranges::max_element(groups, {}, &SwatchGroup::spread);
        if (worst.spread == 0) break;
        const std::span<Swatch> members = worst.swatches;
        const std::size_t upper =
            std::ranges::partition(members, [&](const Swatch& swatch) { return worst.along(swatch) < 0; }).size();
        if (upper == 0 || upper == members.size()) {
            worst.spread = 0;
            continue;
        }
        worst = SwatchGroup(members.first(members.size() - upper));
        groups.emplace_back(members.last(upper));
    }
    std::vector<Vec4f> centers;
    for (const SwatchGroup& group : groups) centers.push_back(convert<float>(group.mean));
    return centers;
}

/// The sums of `value(swatch)` over the swatches that are nearest to each centre.
template <class Value>
std::vector<Moments4> gather_nearest(std::span<const Swatch> swatches, const std::vector<Vec4f>& centers,
                                     const Value& value) {
    const NearestPoint nearest(centers);
    std::vector<std::int32_t> owners(swatches.size() + lane_count);
    parallel_ranges(swatches.size(), 2048, [&](std::size_t begin, std::size_t end) {
        for (; begin < end; begin += lane_count) {
            const Ints lanes = min(lane_indices(), Ints(static_cast<int>(end - begin) - 1));
            const Gather<Ints> rows(lanes * static_cast<int>(sizeof(Swatch) / sizeof(float)));
            store(&owners[begin], nearest.to(rows.floats(&swatches[begin].point)));
        }
    });
    std::vector<Moments4> sums(centers.size());
    for (std::size_t index = 0; index < swatches.size(); ++index)
        sums[owners[index]].add(value(swatches[index]), swatches[index].weight);
    return sums;
}

Vec4d premultiplied_levels(const Swatch& swatch) {
    const Vec4d levels = convert<double>(std::bit_cast<Vec4<std::uint8_t>>(swatch.color));
    return Vec4d{levels.x, levels.y, levels.z, 1} * levels.w;
}

PackedColor straight_color(const Vec4d& premultiplied) {
    const auto level = [](double value) { return static_cast<std::int32_t>(std::lround(value)); };
    const Vec3d rgb = premultiplied.xyz() / std::max(premultiplied.w, 1e-9);
    return level(premultiplied.w) == 0 ? 0
                                       : pack_bytes(level(rgb.x), level(rgb.y), level(rgb.z), level(premultiplied.w));
}

/// Takes them out of `colors`.
Palette take_flat_colors(std::vector<Counted>& colors, std::size_t most) {
    double pixels = 0;
    for (const Counted& entry : colors) pixels += static_cast<double>(entry.count);
    Palette flat;
    while (flat.size() < most) {
        // What is clear must stay so, however little of it there is.
        const auto top = std::ranges::max_element(
            colors, {}, [](const Counted& entry) { return std::pair(entry.color == 0, entry.count); });
        if (top->color != 0 && static_cast<double>(top->count) < flat_share * pixels) break;
        flat.push_back(top->color);
        colors.erase(top);
    }
    return flat;
}

}  // namespace

Image<std::uint8_t> IndexedImage::rgba() const {
    Image<std::uint8_t> picture(indices.size, 4);
    for (std::size_t pixel = 0; pixel < indices.values.size(); ++pixel)
        std::memcpy(&picture.values[4 * pixel], &palette[indices.values[pixel]], 4);
    return picture;
}

ColorCounts::Entry& ColorCounts::slot_of(PackedColor color) {
    std::size_t slot = hash_of_color(color, std::countr_zero(table_.size()));
    while (table_[slot].count != 0 && table_[slot].color != color) slot = (slot + 1) & (table_.size() - 1);
    return table_[slot];
}

void ColorCounts::add(PackedColor color, std::uint64_t count) {
    if (used_ >= most_exact_colors && slot_of(color).count == 0) color = (color & 0xF0F8F8F8U) | 0x0F040404U;
    Entry& entry = slot_of(color);
    used_ += entry.count == 0 ? 1 : 0;
    entry = {color, entry.count + count};
    if (2 * used_ <= table_.size()) return;
    for (const Entry& old : std::exchange(table_, std::vector<Entry>(2 * table_.size()))) {
        if (old.count != 0) slot_of(old.color) = old;
    }
}

void ColorCounts::add(const Image<std::uint8_t>& picture) {
    for (std::size_t start = 0, end = 0; start < picture.size.area(); start = end) {
        const PackedColor color = packed_at(picture, start);
        for (++end; end < picture.size.area() && packed_at(picture, end) == color;) ++end;
        add(color, end - start);
    }
}

std::vector<ColorCounts::Entry> ColorCounts::entries() const {
    std::vector<Entry> used;
    std::ranges::copy_if(table_, std::back_inserter(used), [](const Entry& entry) { return entry.count != 0; });
    return used;
}

Palette choose_palette(const ColorCounts& counts, int size) {
    std::vector<Counted> colors = counts.entries();
    Palette palette;
    if (std::ssize(colors) <= size) {
        std::ranges::transform(colors, std::back_inserter(palette), &Counted::color);
    } else {
        palette = take_flat_colors(colors, std::max(1, size / 4));
        const std::size_t fixed = palette.size();
        std::vector<Swatch> swatches = swatches_of(colors);
        std::vector<Vec4f> centers = perceptual(palette);
        std::ranges::copy(first_centers(swatches, size - fixed), std::back_inserter(centers));
        for (int round = 0; round < lloyd_rounds; ++round) {
            const auto sums =
                gather_nearest(swatches, centers, [](const Swatch& swatch) { return convert<double>(swatch.point); });
            for (std::size_t center = fixed; center < centers.size(); ++center) {
                if (sums[center].weight > 0) centers[center] = convert<float>(sums[center].mean());
            }
        }
        const auto sums = gather_nearest(swatches, centers, premultiplied_levels);
        for (const Moments4& sum : std::span(sums).subspan(fixed)) {
            if (sum.weight > 0) palette.push_back(straight_color(sum.mean()));
        }
    }
    std::ranges::sort(palette);
    palette.erase(std::ranges::unique(palette).begin(), palette.end());
    return palette;
}

}  // namespace tondo
