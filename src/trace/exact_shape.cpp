#include "trace/exact_shape.hpp"

#include "math/lane_memory.hpp"
#include "trace/vertex.hpp"

namespace tondo {
namespace {

using Stops = std::function<bool(Hit<float>&, bool)>;

/// A ray in a shape's coordinates. Distances are still the scene's.
struct ShapeRay {
    Vec3d origin, direction;
    double near, far;

    bool offer(double distance, bool is_back, const Stops& stops) const {
        const Vec3f place = convert<float>(origin + direction * distance);
        Hit<float> hit{none, float_bits(place.z), {place.x, place.y}, static_cast<float>(distance)};
        return distance > near && distance < far && stops(hit, is_back);
    }
};

bool cross_sphere(const ShapeRay& ray, const Stops& stops) {
    const double speed2 = dot(ray.direction, ray.direction);
    const double middle = -dot(ray.origin, ray.direction) / speed2;
    const Vec3d nearest = ray.origin + ray.direction * middle;
    const double half2 = (1 - dot(nearest, nearest)) / speed2;
    return half2 > 0 &&
           (ray.offer(middle - std::sqrt(half2), false, stops) || ray.offer(middle + std::sqrt(half2), true, stops));
}

/// Cuts a ray into as many stretches as there are lanes, and goes on into those where intervals cannot rule a root out
/// (Mitchell 1990). Stretches are counted from 0 to 1 across the bounds.
class RootSearch {
public:
    RootSearch(const Formula& formula, const ShapeRay& ray, double enter, double leave, const Stops& stops)
        : formula_(formula),
          ray_(ray),
          enter_(enter),
          length_(leave - enter),
          stops_(stops),
          start_(spread<Floats>(convert<float>(ray.origin + ray.direction * enter))),
          run_(spread<Floats>(convert<float>(ray.direction * length_))) {}

    /// If it `is_steady`, the formula only rises or only falls over the stretch.
    bool search(float from, float width, bool is_steady) {
        const float step = width / lane_count;
        const Floats starts = to_float(lane_indices()) * step + from;
        const auto first = evaluate<Floats>(formula_, point_at(starts));
        const auto last = evaluate<Floats>(formula_, point_at(starts + step));
        const LaneBits changes = bits_of(first < 0) ^ bits_of(last < 0);

        LaneBits suspects = changes;
        LaneBits steady = is_steady ? all_lanes : 0;
        LaneBits poles = 0;
        if (!is_steady) {
            using Range = calculus::Interval<Floats>;
            const Vec3<Floats> a = point_at(starts);
            const Vec3<Floats> b = point_at(starts + step);
            const auto [value, slope] = evaluate_along<Range>(
                formula_, {Range::between(a.x, b.x), Range::between(a.y, b.y), Range::between(a.z, b.z)},
                each(run_, [](Floats along) { return Range(along, along); }));
            poles = bits_of(!(value.high - value.low < 1e-3F * calculus::unbounded));
            steady = bits_of(!slope.holds_zero()) & ~poles;
            const Mask is_out_of_reach = abs(first) + abs(last) > max(-slope.low, slope.high) * step;
            // A formula that is about 0 all along would be searched for ever.
            if (--budget_ > 0) suspects |= bits_of(value.holds_zero()) & ~steady & (poles | ~bits_of(is_out_of_reach));
        }

        for (; suspects != 0; suspects &= suspects - 1) {
            const int lane = std::countr_zero(suspects);
            const auto has = [lane](LaneBits lanes) { return (lanes >> lane & 1) != 0; };
            const float start = from + to_float(lane) * step;
            if (step > (has(steady) ? 0x1p-16F : 0x1p-20F)) {
                if (search(start, step, has(steady))) return true;
            } else if (has(changes) && !has(poles)) {
                const double place =
                    start + double{step} * saturate(first.get(lane) / (first.get(lane) - last.get(lane)));
                if (ray_.offer(enter_ + place * length_, first.get(lane) < 0, stops_)) return true;
            }
        }
        return false;
    }

private:
    /// Places are whole multiples of a power of two, so a stretch ends exactly where the next starts.
    Vec3<Floats> point_at(Floats place) const {
        return {multiply_add(run_.x, place, start_.x), multiply_add(run_.y, place, start_.y),
                multiply_add(run_.z, place, start_.z)};
    }

    const Formula& formula_;
    const ShapeRay& ray_;
    double enter_, length_;
    const Stops& stops_;
    Vec3<Floats> start_, run_;
    int budget_ = 1024;
};

}  // namespace

bool cross_shape(const ExactShape& shape, const Ray<float>& ray, const Stops& stops) {
    const ShapeRay local{shape.shape_from_scene.point(convert<double>(ray.origin)),
                         shape.shape_from_scene.vector(convert<double>(ray.direction)), ray.near, ray.far};
    if (shape.formula.empty()) return cross_sphere(local, stops);
    double enter = local.near;
    double leave = local.far;
    // A surface that touches its bounds lies within them.
    const double slack = 1e-5 * length(shape.bounds.size());
    for (int axis = 0; axis < 3; ++axis) {
        const double low = (shape.bounds.low[axis] - slack - local.origin[axis]) / local.direction[axis];
        const double high = (shape.bounds.high[axis] + slack - local.origin[axis]) / local.direction[axis];
        enter = std::max(enter, std::min(low, high));
        leave = std::min(leave, std::max(low, high));
    }
    return enter < leave && RootSearch(shape.formula, local, enter, leave, stops).search(0, 1, false);
}

template <Lane Float>
detail::Facet<Float> detail::place_on_shape(const Part& part, const SurfaceNeeds& needs, const Hit<Float>& hit,
                                            SurfacePoint<Float>& surface) {
    const ExactShape& shape = *part.shape;
    const Placement& placement = part.keys[0].placement;
    Vec3<Float> place{hit.weights.x, hit.weights.y, float_from_bits(hit.element)};
    Vec3<Float> normal;
    Vec2<Float> uv{0, 0};
    float uncertainty = 0;
    if (shape.formula.empty()) {
        normal = place = place / sqrt(dot(place, place));
        // As `make_sphere` lays them out.
        if (needs.uv_sets != 0) uv = equirectangular_from_direction<Float>({place.z, place.y, place.x});
    } else {
        const Vec3<Float> slope = evaluate_gradient(shape.formula, place).slope;
        normal = slope / (abs(slope.x) + abs(slope.y) + abs(slope.z) + 1e-30F);
        uncertainty = 100 * static_cast<float>(length(shape.bounds.size()));
    }
    for_each_lane(needs.uv_sets,
                  [&](int set) { surface.uv_sets[set] = {set == 0 ? uv : Vec2<Float>{0, 0}, {0, 0}, {0, 0}}; });
    surface.color = {1, 1, 1, 1};
    surface.side = 1;
    surface.normal_from_mesh = &placement.normal_from_mesh;
    surface.position = placement.from_mesh.point(place);
    surface.normal = unit(placement.normal_from_mesh.vector(normal));
    surface.tangent = placement.from_mesh.vector<Float>({normal.z + 1e-9F, 0, -normal.x});
    surface.bitangent_sign = placement.handedness;

    const Basis<Float> basis = Basis<Float>::around(surface.normal);
    const Vec3<Float> size = each(place, [&](const Float& value) { return 2 * abs(value) + uncertainty; });
    return {basis.x, basis.y * Float(placement.handedness), placement.from_mesh.magnitudes().point(size), 0};
}

template detail::Facet<float> detail::place_on_shape(const Part&, const SurfaceNeeds&, const Hit<float>&,
                                                     SurfacePoint<float>&);
template detail::Facet<TwinFloats> detail::place_on_shape(const Part&, const SurfaceNeeds&, const Hit<TwinFloats>&,
                                                          SurfacePoint<TwinFloats>&);

}  // namespace tondo
