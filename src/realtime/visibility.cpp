#include "realtime/visibility.hpp"

#include "base/limits.hpp"
#include "raster/cover.hpp"
#include "raster/scene_bins.hpp"
#include "realtime/locate.hpp"
#include "shading/material.hpp"

namespace tondo {
namespace {

constexpr int least_deep_layers = 2;
constexpr std::size_t least_deep_packets = 4;
/// In pixels that could be covered in the same time.
constexpr int least_packet_cost = 128;
/// On the elements of masked draws, so that a decal wins over the opaque surface that it lies in.
constexpr std::int32_t masked_bit = limits::scene_elements;

Floats alpha_at(const DrawView& draw, std::int32_t element, const Vec2<Floats>& pixel) {
    SurfacePoint<Floats> point;
    locate(draw, draw.alpha_needs, element, pixel, point);
    return evaluate_alpha(*draw.draw->material, point);
}

}  // namespace

void Visibility::draw(const SceneView& seen, const Bins& bins, int tile_index, std::optional<float> blend_cutoff) {
    tile_ = seen.grid.tile(tile_index);
    samples_ = seen.grid.samples();
    layers_.clear();
    bins.collect(tile_index, entries_);
    if (entries_.empty()) return;

    planes_.resize(static_cast<std::size_t>(max_tile_blocks) * samples_);
    tile_.for_each_block([&](int block) { std::fill_n(planes_of(block), samples_, Plane{0, 0}); });
    auto work_left = static_cast<std::int64_t>(area_of(entries_));
    const auto pixels = static_cast<std::int64_t>(tile_.size.area());
    const bool is_deep = work_left > least_deep_layers * pixels && entries_.size() >= least_deep_packets;
    sort_entries(is_deep);
    work_left += least_packet_cost * std::ssize(entries_);
    // The bounds are found anew each time that the work done has doubled, while enough is left to pay for that.
    std::int64_t work_done = 0;
    std::int64_t next_bounding = pixels;
    bounds_.clear();
    for (const BinEntry& entry : entries_) {
        const Packet& packet = *entry.packet;
        work_left -= entry.area + least_packet_cost;
        if (bounds_.hides_all(entry.nearest)) continue;
        if (&entry != &entries_.back()) prefetch((&entry + 1)->packet, sizeof packet);
        if (bounds_.hides(packet, seen.grid, tile_, entry.nearest)) continue;
        const AlphaMode mode = alpha_mode_of(entry);
        if (mode == AlphaMode::opaque) {
            is_deep ? draw_opaque<false>(packet, seen.grid) : draw_opaque<true>(packet, seen.grid);
        } else if (mode == AlphaMode::mask || blend_cutoff) {
            const DrawView& draw = seen.draw_of(first_lane(packet.element));
            draw_masked(packet, seen.grid, draw,
                        mode == AlphaMode::mask ? draw.draw->material->alpha_cutoff : *blend_cutoff);
        } else {
            draw_blended(packet, seen.grid);
            continue;
        }
        work_done += entry.area + least_packet_cost;
        if (is_deep && work_done > next_bounding && work_left > 2 * pixels) {
            next_bounding = 2 * work_done;
            bound_depths();
        }
    }
}

/// Where many surfaces lie behind one another, the nearest go first, so that the rest may be skipped.
void Visibility::sort_entries(bool by_depth) {
    if (!by_depth) return void(std::ranges::sort(entries_, {}, &BinEntry::order));
    std::ranges::sort(entries_, {}, [](const BinEntry& entry) {
        const auto farness = static_cast<std::uint32_t>(~float_bits(entry.nearest));
        return std::pair(static_cast<std::uint64_t>(alpha_mode_of(entry)) << 32 | farness, entry.order);
    });
}

void Visibility::bound_depths() {
    with_sample_count(samples_, [&]<int Samples>() {
        bounds_.find(tile_, [&](int block) {
            Floats farthest = planes_[block * Samples].depth;
            for (int sample = 1; sample < Samples; ++sample)
                farthest = min(farthest, planes_[block * Samples + sample].depth);
            return farthest;
        });
    });
}

template <bool InOrder>
void Visibility::draw_opaque(const Packet& packet, const Grid& grid) {
    with_sample_count(samples_, [&]<int Samples>() {
        Plane* const planes = planes_.data();
        cover(packet, grid, tile_, [planes](std::int32_t element, int block, const Coverage& coverage) {
#pragma GCC unroll 4
            for (int sample = 0; sample < Samples; ++sample) {
                Plane& plane = planes[block * Samples + sample];
                const Floats depth = coverage.depth(sample);
                const Mask wins = InOrder ? depth >= plane.depth : plane.yields_to(depth, element);
                plane.write_where(coverage.inside(sample) && wins, depth, element);
            }
        });
    });
}

void Visibility::draw_masked(const Packet& packet, const Grid& grid, const DrawView& draw, float cutoff) {
    cover(packet, grid, tile_, [&](std::int32_t element, int block, const Coverage& coverage) {
        Plane* const planes = planes_of(block);
        const auto is_seen = [&](int sample) {
            return coverage.inside(sample) && planes[sample].yields_to(coverage.depth(sample), element | masked_bit);
        };
        Mask any_seen(false);
        for (int sample = 0; sample < samples_; ++sample) any_seen = any_seen || is_seen(sample);
        if (!any(any_seen)) return;

        // The filter spans the pixel, so where it gives 0 or 1 all samples would agree.
        const Vec2<Floats> center = pixel_centers(tile_, block);
        const Floats center_alpha = alpha_at(draw, element, center);
        const bool has_edge = samples_ > 1 && any(any_seen && center_alpha > 0 && center_alpha < 0.999F);
        for (int sample = 0; sample < samples_; ++sample) {
            const Vec2f offset = convert<float>(grid.sample_offsets()[sample]) / subpixels;
            const Floats alpha =
                has_edge ? alpha_at(draw, element, {center.x + offset.x, center.y + offset.y}) : center_alpha;
            planes[sample].write_where(is_seen(sample) && alpha >= cutoff, coverage.depth(sample),
                                       element | masked_bit);
        }
    });
}

void Visibility::draw_blended(const Packet& packet, const Grid& grid) {
    cover(packet, grid, tile_, [&](std::int32_t element, int block, const Coverage& coverage) {
        Ints samples = 0;
        Floats depth_sum = 0;
        Floats count = 0;
        for (int sample = 0; sample < samples_; ++sample) {
            const Floats depth = coverage.depth(sample);
            const Mask is_seen = coverage.inside(sample) && depth >= planes_of(block)[sample].depth;
            samples = select(is_seen, samples | 1 << sample, samples);
            depth_sum = select(is_seen, depth_sum + depth, depth_sum);
            count = select(is_seen, count + 1, count);
        }
        if (!any(count > 0)) return;
        layers_.add_blended(block, select(count > 0, Ints(element), Ints(0)), samples, depth_sum / max(count, 1.F));
    });
}

Layers& Visibility::finish_layers() {
    if (is_empty()) return layers_;
    tile_.for_each_block([&](int block) { layers_.sort_blended(block); });
    with_sample_count(samples_, [&]<int Samples>() {
        tile_.for_each_block([&](int block) {
            // Each turn takes, in each pixel, one element that no layer has yet, with all of its samples.
            std::array<Ints, Samples> left;
            for (int sample = 0; sample < Samples; ++sample)
                left[sample] = planes_of(block)[sample].element & ~masked_bit;
            while (true) {
                Ints element = 0;
                for (const Ints& candidate : left) element = max(element, candidate);
                if (all(element == 0)) return;
                Ints samples = 0;
                for (int sample = 0; sample < Samples; ++sample) {
                    const Mask is_taken = as_mask(left[sample] == element && element != 0);
                    samples = select(is_taken, samples | 1 << sample, samples);
                    left[sample] = select(is_taken, Ints(0), left[sample]);
                }
                layers_.add_opaque(block, element, samples);
                if (Samples == 1) return;
            }
        });
    });
    return layers_;
}

}  // namespace tondo
