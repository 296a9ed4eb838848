#include "realtime/visibility.hpp"

#include "raster/cover.hpp"
#include "realtime/locate.hpp"
#include "shading/material.hpp"

namespace tondo {
namespace {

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
    for (const BinEntry& entry : entries_) {
        const Packet& packet = *entry.packet;
        const DrawView& draw = seen.draw_of(first_lane(packet.element));
        if (draw.draw->alpha_mode == AlphaMode::opaque) {
            draw_opaque(packet, seen.grid);
        } else if (draw.draw->alpha_mode == AlphaMode::mask) {
            draw_masked(packet, seen.grid, draw, draw.draw->material->alpha_cutoff);
        } else if (blend_cutoff) {
            draw_masked(packet, seen.grid, draw, *blend_cutoff);
        } else {
            draw_blended(packet, seen.grid);
        }
    }
}

void Visibility::draw_opaque(const Packet& packet, const Grid& grid) {
    with_sample_count(samples_, [&]<int Samples>() {
        Plane* const planes = planes_.data();
        cover(packet, grid, tile_, [planes](std::int32_t element, int block, const Coverage& coverage) {
#pragma GCC unroll 4
            for (int sample = 0; sample < Samples; ++sample) {
                Plane& plane = planes[block * Samples + sample];
                const Floats depth = coverage.depth(sample);
                plane.write_where(coverage.inside(sample) && depth >= plane.depth, depth, element);
            }
        });
    });
}

void Visibility::draw_masked(const Packet& packet, const Grid& grid, const DrawView& draw, float cutoff) {
    cover(packet, grid, tile_, [&](std::int32_t element, int block, const Coverage& coverage) {
        Plane* const planes = planes_of(block);
        const auto is_seen = [&](int sample) {
            return coverage.inside(sample) && coverage.depth(sample) >= planes[sample].depth;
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
            planes[sample].write_where(is_seen(sample) && alpha >= cutoff, coverage.depth(sample), element);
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
    with_sample_count(samples_, [&]<int Samples>() {
        tile_.for_each_block([&](int block) {
            // Each turn takes, in each pixel, one element that no layer has yet, with all of its samples.
            std::array<Ints, Samples> left;
            for (int sample = 0; sample < Samples; ++sample) left[sample] = planes_of(block)[sample].element;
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
