#include "pipeline/binning.hpp"

#include "base/parallel.hpp"
#include "math/vectors.hpp"

namespace tondo::gl {
namespace {

constexpr int triangles_per_job = 4096;

TONDO_KERNEL ClipPoint<Floats> choose(Mask mask, const ClipPoint<Floats>& yes, const ClipPoint<Floats>& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z), select(mask, yes.w, no.w)};
}

/// Shaders drop a primitive by giving a corner zeros, or what is not a number.
TONDO_KERNEL Mask is_sound(const ClipPoint<Floats>& point) {
    const Floats size = abs(point.x) + abs(point.y) + abs(point.w);
    return size > 1e-30F && size + abs(point.z) < 1e36F;
}

/// In OpenGL's window, where y is up. It holds for a triangle that reaches behind the eye, too.
TONDO_KERNEL Mask winds_clockwise(const ClipTriangle& triangle) {
    const auto& [a, b, c] = triangle;
    const auto from_first = [&](const ClipPoint<Floats>& to) {
        return Vec3<Floats>{to.x - a.x, to.y - a.y, to.w - a.w};
    };
    return dot(Vec3<Floats>{a.x, a.y, a.w}, cross(from_first(b), from_first(c))) < 0;
}

TONDO_KERNEL ClipPoint<Floats> projected(const ClipPoint<Floats>& point) { return point / point.w; }

/// The first or the second half of the parallelogram that reaches `reach` to either side of a segment.
TONDO_KERNEL ClipTriangle half_of_band(const ClipPoint<Floats>& from, const ClipPoint<Floats>& to,
                                       const Vec2<Floats>& reach, Mask is_second) {
    const ClipPoint<Floats> side{reach.x, reach.y, 0, 0};
    return {from - side, choose(is_second, from + side, to - side), to + side};
}

/// OpenGL draws the pixels whose diamonds a line leaves (OpenGL 3.3, section 3.5.1). A band one pixel wide covers the
/// same, once an end that is inside a diamond has been moved back to where the line enters that pixel.
TONDO_KERNEL ClipPoint<Floats> out_of_diamond(const ClipPoint<Floats>& end, const ClipPoint<Floats>& step) {
    const Vec2<Floats> offset{end.x - floor(end.x + 0.5F), end.y - floor(end.y + 0.5F)};
    const Floats beyond_center = select(abs(step.x) >= abs(step.y), offset.x * step.x, offset.y * step.y);
    return choose(abs(offset.x) + abs(offset.y) < 0.5F, end - step * (beyond_center + 0.5F), end);
}

ClipTriangle line_triangles(ClipPoint<Floats> from, ClipPoint<Floats> to, float width, Mask is_second, Mask& is_seen) {
    const Floats from_height = from.w - from.z;
    const Floats to_height = to.w - to.z;
    const ClipPoint<Floats> at_near_plane = mix(from, to, from_height / (from_height - to_height));
    from = choose(from_height < 0, at_near_plane, from);
    to = choose(to_height < 0, at_near_plane, to);
    is_seen = is_seen && max(from_height, to_height) >= 0 && min(from.w, to.w) > 0;

    const ClipPoint<Floats> run = projected(to) - projected(from);
    const ClipPoint<Floats> step = run / max(abs(run.x), abs(run.y));
    const Mask is_flat = abs(step.x) >= abs(step.y);
    const Floats reach = std::max(std::round(width), 1.F) / 2;
    return half_of_band(out_of_diamond(projected(from), step), out_of_diamond(projected(to), step),
                        {select(is_flat, Floats(0), reach), select(is_flat, reach, Floats(0))}, is_second);
}

/// `number` counts triangles, of which a point or a line has two.
void bin_vector(const RasterPass& pass, Ints number, LaneBits lanes, Binner& binner) {
    const int corners = pass.primitives.corners;
    const Ints primitive = corners == 3 ? number : number >> 1;
    const PrimitiveLanes<> source(pass.primitives, primitive);
    const auto corner = [&](int index)
                            __attribute__((always_inline)) { return pass.window.from_clip(source.words(index, 0)); };
    ClipTriangle triangle{corner(0), corner(1), corner(2)};
    Mask is_seen(true);
    Mask is_back(pass.draw.cull == Cull::front && corners == 3);
    const Mask is_second = as_mask((number & 1) == 1);
    if (corners == 1) {
        const Floats reach = pass.point_size(source) / 2;
        const ClipPoint<Floats> along{reach, 0, 0, 0};
        is_seen = triangle[0].w > 0;
        triangle = half_of_band(projected(triangle[0]) - along, projected(triangle[0]) + along, {0, reach}, is_second);
    } else if (corners == 2) {
        triangle = line_triangles(triangle[0], triangle[1], pass.draw.line_width, is_second, is_seen);
    } else if (pass.draw.cull == Cull::nothing) {
        is_back = winds_clockwise(triangle) != Mask(pass.draw.front_is_clockwise);
    }
    if (pass.attachments.face_count > 1) {
        const int word = pass.link().layer;
        lanes &= bits_of((word == none ? Ints(0) : float_bits(source.words(2, word).x)) == pass.layer);
    }
    lanes &= bits_of(is_seen && is_sound(triangle[0]) && is_sound(triangle[1]) && is_sound(triangle[2]));
    binner.add(triangle, element_of(primitive, is_back), lanes);
}

/// The rasteriser takes rows to run downwards, so it sees the opposite winding.
Keep winding_to_keep(const RasterPass& pass) {
    if (pass.draw.cull == Cull::nothing || pass.primitives.corners < 3) return Keep::both_windings;
    return (pass.draw.cull == Cull::back) == pass.draw.front_is_clockwise ? Keep::counter_clockwise : Keep::clockwise;
}

}  // namespace

void bin_primitives(const RasterPass& pass, Bins& bins) {
    bins.reset(pass.grid, thread_count());
    const int total = static_cast<int>(pass.primitives.records.size()) * (pass.primitives.corners == 3 ? 1 : 2);
    parallel_for((total + triangles_per_job - 1) / triangles_per_job, [&](std::size_t job, int worker) {
        Binner& binner = bins.binner(worker);
        binner.begin_run(job, winding_to_keep(pass));
        const int begin = static_cast<int>(job) * triangles_per_job;
        for (int first = begin; first < std::min(total, begin + triangles_per_job); first += lane_count) {
            bin_vector(pass, min(lane_indices() + first, total - 1), bits_of(first_lanes(total - first)), binner);
        }
        binner.end_run();
    });
}

}  // namespace tondo::gl
