#include "pipeline/tile_renderer.hpp"

#include "pipeline/merge.hpp"
#include "raster/cover.hpp"

namespace tondo::gl {
namespace {

/// A sky drawn on the far plane may come out a little beyond it.
constexpr float farthest_depth = 1 + 5e-7F;

/// Within the tile.
TONDO_KERNEL Vec2<Ints> pixel_at(Ints place) {
    constexpr int lane_bits = block_width_log2 + block_height_log2;
    constexpr int row_bits = lane_bits + std::countr_zero(unsigned{tile_block_pitch});
    return {(place >> lane_bits & (tile_block_pitch - 1)) << block_width_log2 | (place & (block_width - 1)),
            (place >> row_bits) << block_height_log2 | (place >> block_width_log2 & (block_height - 1))};
}

void prefetch(const Surface& surface, Size size) {
    const int words = texel_words(surface.format);
    prefetch_rows(surface.corner, words * size.width, size.height, std::ptrdiff_t{words} * surface.pitch);
}

}  // namespace

FragmentPlan::FragmentPlan(const RasterPass& raster_pass)
    : pass(raster_pass),
      stage(pass.program.fragment()),
      interpolator(pass),
      depth_slot(slot_of(stage.shader->outputs, "gl_FragDepth")),
      in_quads(stage.shader->uses_derivatives),
      tests_late(stage.shader->discards || depth_slot != none || !pass.link().clip_distances.empty()),
      shades_last_only(!tests_late && !pass.draw.blend) {
    const std::vector<TextureStorage*>& colors = pass.attachments.colors;
    for (const ColorOutput& output : pass.program.outputs) {
        if (std::cmp_less(output.location, colors.size()) && colors[output.location] != nullptr)
            outputs.push_back(output);
    }
}

void TileRenderer::draw(const FragmentPlan& plan, const Bins& bins, int tile_index, KernelMemory& memory) {
    bins.collect(tile_index, entries_);
    std::ranges::sort(entries_, {}, &BinEntry::order);
    if (entries_.empty()) return;
    plan_ = &plan;
    memory_ = &memory;
    tile_ = plan.pass.grid.tile(tile_index);
    count_ = whole_count_ = 0;
    const bool is_filled = 2 * area_of(entries_) > tile_.size.area();
    for (const ColorOutput& output : plan.outputs) {
        surfaces_[output.location] = plan.pass.surface(plan.pass.attachments.colors[output.location], tile_.corner);
        if (plan.pass.draw.blend && is_filled) prefetch(surfaces_[output.location], tile_.size);
    }
    tests_.load(plan.pass, tile_);
    if (plan.shades_last_only) {
        shade_last();
    } else {
        shade_each();
    }
    flush();
    tests_.store();
}

/// Calls `sink(element, block, lanes, depth)` for what each triangle covers in front of the far plane.
template <class Sink>
void TileRenderer::cover_all(const Sink& sink) {
    for (const BinEntry& entry : entries_) {
        cover(*entry.packet, plan_->pass.grid, tile_,
              [&](std::int32_t element, int block, const Coverage& coverage) __attribute__((always_inline)) {
                  const Floats depth = Window::depth_of(coverage.depth(0));
                  sink(element, block, coverage.inside(0) && depth <= farthest_depth, saturate(depth));
              });
    }
}

TONDO_KERNEL Mask TileRenderer::within_tile(int block) const {
    const Vec2<int> corner = Tile::offset_of(block);
    return as_mask(lane_columns() < tile_.size.width - corner.x && lane_rows() < tile_.size.height - corner.y);
}

TONDO_KERNEL void TileRenderer::append(int block, LaneBits lanes, Ints elements, Ints places, Floats depth) {
    const auto put = [&](int place, const auto& chosen) __attribute__((always_inline)) {
        store(&elements_[place], chosen(elements));
        store(&places_[place], chosen(places));
        if (plan_->tests_late) store(&depths_[place], chosen(depth));
    };
    if (count_ + whole_count_ * lane_count > capacity - lane_count) flush();
    if (lanes == all_lanes) {
        blocks_[whole_count_] = block;
        put(whole_count_++ * lane_count, std::identity());
    } else {
        const LaneSelection chosen(lanes);
        put(capacity + count_, [&](auto values) __attribute__((always_inline)) { return chosen.pack(values); });
        count_ += chosen.count();
    }
}

TONDO_KERNEL void TileRenderer::queue(int block, Mask lanes, Ints elements, Floats depth) {
    if (!plan_->in_quads) {
        append(block, bits_of(lanes), elements, lane_indices() + block * lane_count, depth);
        return;
    }
    const Ints places = in_quads(lane_indices()) + block * lane_count;
    const Floats depths = float_from_bits(in_quads(float_bits(depth)));
    // Each turn takes one element of each square.
    for (Ints left = in_quads(select(lanes, elements, Ints(0))); any(left != 0);) {
        const Ints element = largest_of_quads(left);
        const Mask is_own = as_mask(left == element);
        append(block, bits_of(element != 0), element, select(is_own, places, places | helper_bit), depths);
        left = select(is_own, Ints(0), left);
    }
}

void TileRenderer::shade_last() {
    tile_.for_each_block([&](int block) { last_elements_[block] = 0; });
    cover_all([&](std::int32_t element, int block, Mask lanes, Floats depth) __attribute__((always_inline)) {
        const Mask passed = tests_.test(block, lanes, depth, is_back_face(element));
        last_elements_[block] = select(passed, Ints(element), last_elements_[block]);
    });
    if (plan_->outputs.empty()) return;
    tile_.for_each_block([&](int block) {
        queue(block, within_tile(block) && as_mask(last_elements_[block] != 0), last_elements_[block], 0);
    });
}

void TileRenderer::shade_each() {
    waiting_lanes_.fill(0);
    const bool is_ragged = tile_.size.width % block_width != 0 || tile_.size.height % block_height != 0;
    const bool tests_late = plan_->tests_late;
    const bool tests_early = !tests_late && tests_.has_effect();
    const bool previews = tests_late && plan_->depth_slot == none;
    cover_all([&](std::int32_t element, int block, Mask lanes, Floats depth) __attribute__((always_inline)) {
        if (is_ragged) lanes = lanes && within_tile(block);
        if (tests_early) lanes = tests_.test(block, lanes, depth, is_back_face(element));
        if ((waiting_lanes_[block] & bits_of(lanes)) != 0) flush();
        if (previews) lanes = tests_.preview(block, lanes, depth);
        if (!any(lanes)) return;
        queue(block, lanes, element, depth);
        waiting_lanes_[block] |= bits_of(lanes);
    });
}

TONDO_KERNEL LaneBits TileRenderer::test_late(int first, LaneBits lanes, const VectorSlots& outputs) {
    const int slot = plan_->depth_slot;
    return tests_.test_scattered(load(&places_[first]) & ~helper_bit, lanes,
                                 slot == none ? load(&depths_[first]) : saturate(outputs.real(slot)),
                                 as_mask(is_back_face(load(&elements_[first]))));
}

void TileRenderer::flush() {
    const int wholes = std::exchange(whole_count_, 0);
    const int scattered = std::exchange(count_, 0);
    const int vectors = wholes + (scattered + lane_count - 1) / lane_count;
    if (vectors == 0) return;
    const FragmentPlan& plan = *plan_;
    auto& [inputs, outputs] = *memory_;
    store(&elements_[capacity + scattered], Ints(elements_[capacity + scattered - 1]));
    store(&places_[capacity + scattered], Ints(places_[capacity + scattered - 1] | helper_bit));
    const auto first_of = [&](int vector) {
        return vector * lane_count + (vector < wholes ? 0 : capacity - wholes * lane_count);
    };

    std::array<Fragments, SlotArray::max_vectors> batch;
    std::array<FragmentPixels, SlotArray::max_vectors> pixels;
    const Vec2<Ints> corner = convert<Ints>(tile_.corner);
    for (int vector = 0; vector < vectors; ++vector) {
        const Ints place = load(&places_[first_of(vector)]);
        const Vec2<Ints> pixel = pixels[vector].pixel = pixel_at(place & ~helper_bit);
        batch[vector] = {load(&elements_[first_of(vector)]),
                         {to_float(pixel.x + corner.x), to_float(pixel.y + corner.y)},
                         bits_of(place < helper_bit)};
    }
    plan.interpolator.interpolate(std::span(batch).first(vectors), inputs);

    GroupLanes running;
    const int lanes = wholes * lane_count + scattered;
    for (int vector = 0; vector < vectors; ++vector)
        running.add(vector, plan.in_quads ? bits_of(first_lanes(lanes - vector * lane_count)) : batch[vector].living);
    TextureHost host(plan.stage.bound);
    glsl::run(*plan.stage.shader, plan.stage.uniforms.data(), inputs.data(), outputs.data(), running.groups(), &host);

    for (int vector = 0; vector < vectors; ++vector) {
        FragmentPixels& written = pixels[vector];
        written.lanes = batch[vector].living & running.of_vector(vector);
        if (plan.tests_late) written.lanes = test_late(first_of(vector), written.lanes, outputs.vector(vector));
        written.is_whole_block = vector < wholes && written.lanes == all_lanes;
        written.is_in_quad_order = plan.in_quads;
        written.corner = Tile::offset_of(blocks_[vector]);
    }
    for (const ColorOutput& output : plan.outputs)
        merge_colors(plan.pass.draw, output, outputs, std::span(pixels).first(vectors), surfaces_[output.location]);
    if (!plan.shades_last_only) waiting_lanes_.fill(0);
}

}  // namespace tondo::gl
