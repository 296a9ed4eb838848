#include "raster/scene_bins.hpp"

#include "base/parallel.hpp"

namespace tondo {
namespace {

/// The clusters of a group that may reach into the view, or to within `margin` pixels of it.
LaneBits clusters_in_view(const ClusterBoxes& boxes, const Affine& projection, const View& view, float margin) {
    const auto row = [&](int axis) {
        return Vec4f{projection.x[axis], projection.y[axis], projection.z[axis], projection.origin[axis]};
    };
    const Vec4f w = view.is_orthographic ? Vec4f{0, 0, 0, 1} : row(2);
    const Vec4f half_width = w * (to_float(view.size.width) / 2 + margin);
    const Vec4f half_height = w * (to_float(view.size.height) / 2 + margin);
    LaneBits lanes = boxes.lanes;
    for (const Vec4f& plane :
         {row(2), half_width - row(0), half_width + row(0), half_height - row(1), half_height + row(1)}) {
        lanes &= bits_of(boxes.reach(plane.xyz()) + plane.w >= 0);
    }
    return lanes;
}

/// Moves a point by `pixels` on the screen.
ClipPoint<Floats> shifted(const ClipPoint<Floats>& point, const Vec2<Floats>& pixels) {
    return {point.x + pixels.x * point.w, point.y + pixels.y * point.w, point.z, point.w};
}

/// A rectangle around a line, `width` pixels wide and with square caps. A point is a line of no length.
void add_stroke(const ClipPoint<Floats>& from, const ClipPoint<Floats>& to, float width, Ints element, LaneBits lanes,
                Binner& binner) {
    // This is its direction on the screen even if one end is behind the eye.
    const Vec2<Floats> run{to.x * from.w - from.x * to.w, to.y * from.w - from.y * to.w};
    const Floats run_length = sqrt(square(run.x) + square(run.y));
    const Mask has_direction = run_length > 0;
    const Vec2<Floats> along{select(has_direction, run.x / run_length, Floats(1)) * (width / 2),
                             select(has_direction, run.y / run_length, Floats(0)) * (width / 2)};
    const Vec2<Floats> across{-along.y, along.x};
    const Vec2<Floats> back = along * Floats(-1);
    const std::array corners{shifted(from, back - across), shifted(to, along - across), shifted(to, along + across),
                             shifted(from, back + across)};
    binner.add({corners[0], corners[1], corners[2]}, element, lanes);
    binner.add({corners[0], corners[2], corners[3]}, element, lanes);
}

Keep winding_to_keep(const Draw& draw, const BinningRules& rules) {
    if (rules.is_for_shadows || draw.is_double_sided || draw.geometry->topology() != Topology::triangles) {
        return Keep::both_windings;
    }
    return draw.is_mirrored ? Keep::clockwise : Keep::counter_clockwise;
}

bool is_left_out(const Draw& draw, const BinningRules& rules) {
    const Features features = draw.material->features;
    return (rules.is_for_shadows && draw.is_clear) || features.has(rules.without) ||
           (rules.only && !features.has(rules.only)) || rules.object.value_or(draw.object) != draw.object;
}

void bin_group(const Draw& draw, int group, const View& view, const BinningRules& rules, Binner& binner) {
    const Geometry& geometry = *draw.geometry;
    const bool is_stroked = geometry.topology() != Topology::triangles;
    const float stroke = geometry.topology() == Topology::points ? rules.point_size : rules.line_width;
    if (is_stroked && stroke == 0) return;

    const Affine projection(view.projection * view.space.from(draw.world_from_mesh));
    const auto project = [&](const Vec3<Floats>& position) __attribute__((always_inline)) {
        return clip_point(projection.point(position), view.is_orthographic);
    };
    const LaneBits clusters =
        clusters_in_view(geometry.groups()[group], projection, view, 2 + (is_stroked ? stroke : 0));
    for_each_lane(clusters, [&](int lane) {
        const int cluster = group * lane_count + lane;
        int first = cluster * Cluster::size;
        for (const Cluster::Corners& corners : geometry.clusters()[cluster].corners) {
            const LaneBits lanes = bits_of(first_lanes(geometry.element_count() - first));
            if (lanes == 0) return;
            const Ints element = lane_indices() + (draw.first_element + first);
            if (is_stroked) {
                add_stroke(project(corners[0]), project(corners[1]), stroke, element, lanes, binner);
            } else {
                binner.add({project(corners[0]), project(corners[1]), project(corners[2])}, element, lanes);
            }
            first += lane_count;
        }
    });
}

}  // namespace

void bin_scene(const PreparedScene& scene, const View& view, const Grid& grid, const BinningRules& rules, Bins& bins) {
    bins.reset(grid, thread_count());
    const std::span<const DrawGroup> groups = scene.groups();
    constexpr std::size_t grain = 4;
    parallel_for((groups.size() + grain - 1) / grain, [&](std::size_t range, int worker) {
        Binner& binner = bins.binner(worker);
        for (std::size_t index = range * grain; index < std::min(groups.size(), (range + 1) * grain); ++index) {
            const Draw& draw = scene.draws()[groups[index].draw];
            if (is_left_out(draw, rules)) continue;
            binner.begin_run(static_cast<std::uint64_t>(draw.alpha_mode) << alpha_mode_shift | index,
                             winding_to_keep(draw, rules));
            bin_group(draw, groups[index].group, view, rules, binner);
            binner.end_run();
        }
    });
}

}  // namespace tondo
