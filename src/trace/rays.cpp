#include "trace/rays.hpp"

#include <algorithm>

#include "math/columns.hpp"
#include "trace/lane_search.hpp"
#include "trace/vertex.hpp"

namespace tondo {
namespace {

using RayPacket =
    std::conditional_t<lane_count == 16, RTCRayHit16, std::conditional_t<lane_count == 8, RTCRayHit8, RTCRayHit4>>;

/// Of three functions for packets of 4, 8 and 16 rays, the one that fits a vector.
template <class... Functions>
auto for_packets(Functions... functions) {
    return std::get<std::countr_zero(unsigned{lane_count}) - 2>(std::tuple(functions...));
}

/// What the filter needs to know. A ray's id is its lane.
struct Query : RTCRayQueryContext {
    const TraceData* scene;
    const Ray<TwinFloats>* rays = nullptr;
    int use = 0;
    bool is_from_camera = false;
    Vec3f* tints = nullptr;                  ///< Only for shadow rays.
    const std::uint32_t* objects = nullptr;  ///< If there are any, a ray passes through all but its own.

    bool blends_exactly;

    Query(const TraceData& data, bool exactly) : scene(&data), blends_exactly(exactly) { rtcInitRayQueryContext(this); }
};

bool is_back(const RTCFilterFunctionNArguments& found, unsigned index, const Part& part) {
    const unsigned count = found.N;
    const Vec3f normal{RTCHitN_Ng_x(found.hit, count, index), RTCHitN_Ng_y(found.hit, count, index),
                       RTCHitN_Ng_z(found.hit, count, index)};
    const Vec3f direction{RTCRayN_dir_x(found.ray, count, index), RTCRayN_dir_y(found.ray, count, index),
                          RTCRayN_dir_z(found.ray, count, index)};
    return dot(normal, direction) * part.keys[0].placement.handedness > 0;
}

template <class IsBack>
bool accepts(const Query& query, const Hit<float>& hit, int lane, const IsBack& is_back) {
    const Part& part = query.scene->parts[hit.part];
    if (query.objects != nullptr) return part.object == query.objects[lane];
    if (!is_there(part, query.is_from_camera, is_back)) return false;
    return !may_let_through(part) ||
           stops_ray(*query.scene, lane_of<Ray>(*query.rays, lane), hit, query.use, query.blends_exactly,
                     query.tints != nullptr ? &query.tints[lane] : nullptr);
}

void filter(const RTCFilterFunctionNArguments* found) {
    const Query& query = *static_cast<const Query*>(found->context);
    const unsigned count = found->N;
    for (unsigned index = 0; index < count; ++index) {
        if (found->valid[index] == 0) continue;
        const Hit<float> hit{static_cast<int>(RTCHitN_geomID(found->hit, count, index)),
                             static_cast<int>(RTCHitN_primID(found->hit, count, index)),
                             {RTCHitN_u(found->hit, count, index), RTCHitN_v(found->hit, count, index)},
                             RTCRayN_tfar(found->ray, count, index)};
        const auto lane = static_cast<int>(RTCRayN_id(found->ray, count, index));
        if (!accepts(query, hit, lane, [&] { return is_back(*found, index, query.scene->parts[hit.part]); }))
            found->valid[index] = 0;
    }
}

/// Calls `take(index, hit)` for each of `rays` that an exact shape stops.
template <class Arguments, class Take>
void cross_rays(const Arguments& arguments, RTCRayN* rays, const Take& take) {
    const Query& query = *static_cast<const Query*>(arguments.context);
    const unsigned count = arguments.N;
    for (unsigned index = 0; index < count; ++index) {
        if (arguments.valid[index] == 0) continue;
        const Ray<float> ray{
            {RTCRayN_org_x(rays, count, index), RTCRayN_org_y(rays, count, index), RTCRayN_org_z(rays, count, index)},
            RTCRayN_tnear(rays, count, index),
            {RTCRayN_dir_x(rays, count, index), RTCRayN_dir_y(rays, count, index), RTCRayN_dir_z(rays, count, index)},
            RTCRayN_tfar(rays, count, index)};
        const auto stops = [&](Hit<float>& hit, bool is_back) {
            hit.part = static_cast<int>(arguments.geomID);
            if (!accepts(query, hit, static_cast<int>(RTCRayN_id(rays, count, index)), [&] { return is_back; }))
                return false;
            take(index, hit);
            return true;
        };
        cross_shape(*query.scene->parts[arguments.geomID].shape, ray, std::cref(stops));
    }
}

void meet_shape(const RTCIntersectFunctionNArguments* arguments) {
    const unsigned count = arguments->N;
    RTCRayN* const rays = RTCRayHitN_RayN(arguments->rayhit, count);
    RTCHitN* const hits = RTCRayHitN_HitN(arguments->rayhit, count);
    cross_rays(*arguments, rays, [&](unsigned index, const Hit<float>& hit) {
        RTCRayN_tfar(rays, count, index) = hit.distance;
        RTCHitN_u(hits, count, index) = hit.weights.x;
        RTCHitN_v(hits, count, index) = hit.weights.y;
        RTCHitN_primID(hits, count, index) = hit.element;
        RTCHitN_geomID(hits, count, index) = hit.part;
        RTCHitN_instID(hits, count, index, 0) = RTC_INVALID_GEOMETRY_ID;
    });
}

void meet_shape(const RTCOccludedFunctionNArguments* arguments) {
    cross_rays(*arguments, arguments->ray, [&](unsigned index, const Hit<float>& /*hit*/) {
        RTCRayN_tfar(arguments->ray, arguments->N, index) = -std::numeric_limits<float>::infinity();
    });
}

template <class Arguments>
Arguments arguments_for(Query& query, RTCRayQueryFlags flags) {
    return {flags, RTC_FEATURE_FLAG_ALL, &query, filter, meet_shape};
}

/// Calls `trace(valid, packet, half, first_lane)` for each half of the rays that has any of `lanes`. `half` picks it
/// from a twin.
template <class Trace>
TONDO_KERNEL void for_each_packet(const Ray<TwinFloats>& rays, LaneBits lanes, const Trace& trace) {
    for (int first = 0; first < twin_lane_count; first += lane_count) {
        if ((lanes >> first & all_lanes) == 0) continue;
        const auto half = [first](auto& twin) -> auto& { return first == 0 ? twin.first : twin.second; };
        RayPacket packet;
        auto& [ray, hit] = packet;
        const auto put = [&](float* field, const TwinFloats& values) { store(field, half(values)); };
        put(ray.org_x, rays.origin.x), put(ray.org_y, rays.origin.y), put(ray.org_z, rays.origin.z);
        put(ray.dir_x, rays.direction.x), put(ray.dir_y, rays.direction.y), put(ray.dir_z, rays.direction.z);
        put(ray.tnear, rays.near), put(ray.tfar, rays.far), put(ray.time, rays.time);
        store(ray.id, as_unsigned(lane_indices() + first));
        store(ray.flags, VectorOf<unsigned>(0));
        for (unsigned* const field : {ray.mask, hit.geomID, hit.instID[0]}) store(field, VectorOf<unsigned>(~0U));
        const LaneArray<std::int32_t> valid = select(Mask::from_mask(lanes >> first & all_lanes), Ints(-1), Ints(0));
        trace(valid.values.data(), packet, half, first);
    }
}

/// Replaces the hits of `lanes` where there is a nearer one. `scene` may be null.
void trace_packets(RTCScene scene, const Ray<TwinFloats>& rays, LaneBits lanes, RTCIntersectArguments& arguments,
                   Hit<TwinFloats>& hits) {
    if (scene == nullptr) return;
    const Embree& embree = Embree::shared();
    for_each_packet(rays, lanes, [&](const int* valid, RayPacket& packet, const auto& half, int /*first*/) {
        store(packet.ray.tfar, half(hits.distance));
        for_packets(embree.rtcIntersect4, embree.rtcIntersect8, embree.rtcIntersect16)(valid, scene, &packet,
                                                                                       &arguments);
        const Ints geometry = as_signed(load(packet.hit.geomID));
        const Mask is_hit = as_mask(geometry != none);
        const auto take = [&](auto& twin, auto found) { half(twin) = select(is_hit, found, half(twin)); };
        take(hits.part, geometry);
        take(hits.element, as_signed(load(packet.hit.primID)));
        take(hits.weights.x, load(packet.hit.u));
        take(hits.weights.y, load(packet.hit.v));
        take(hits.distance, load(packet.ray.tfar));
    });
}

Search search_for(const Query& query, const LaneTree& tree, LaneBits lanes) {
    return {tree,
            *query.rays,
            lanes,
            query.is_from_camera,
            query.objects != nullptr ? all_lanes : 0,
            [&query](const Hit<float>& hit, int lane, bool is_back) {
                return accepts(query, hit, lane, [&] { return is_back; });
            }};
}

}  // namespace

Rays::Rays(const TracedScene& scene)
    : scene_(scene.data()), parts_(scene.parts()), hides_from_camera_(std::ranges::any_of(parts_, [](const Part& part) {
          return part.is_lamp || !part.is_double_sided;
      })) {
    triangles_.add(box_triangles(
        parts_, [&](const Part& part) { return is_still_mesh(part) && !instances_.holds(&part - parts_.data()); }));
    if (!std::ranges::all_of(parts_, is_still_mesh)) others_ = builder_.emplace(parts_).build_surfaces();
}

Hit<TwinFloats> Rays::still_hits(const Search& search) const {
    Hit<TwinFloats> hits = nearest_hits(search);
    instances_.find_nearer(search, hits);
    return hits;
}

Hit<TwinFloats> Rays::first_hits(const Ray<TwinFloats>& rays, LaneBits lanes) const {
    Query query(scene_, blends_exactly);
    query.rays = &rays;
    query.is_from_camera = true;
    const auto flags = static_cast<RTCRayQueryFlags>(
        RTC_RAY_QUERY_FLAG_COHERENT | (hides_from_camera_ ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : 0));
    auto arguments = arguments_for<RTCIntersectArguments>(query, flags);
    Hit<TwinFloats> hits = still_hits(search_for(query, triangles_, lanes));
    trace_packets(others_.get(), rays, lanes, arguments, hits);
    trace_packets(strokes_.get(), rays, lanes, arguments, hits);
    return hits;
}

Hit<TwinFloats> Rays::hits(const Ray<TwinFloats>& rays, LaneBits lanes, LaneBits sharp_lanes, int use) const {
    Query query(scene_, blends_exactly);
    query.rays = &rays;
    query.use = use;
    auto arguments = arguments_for<RTCIntersectArguments>(query, RTC_RAY_QUERY_FLAG_INCOHERENT);
    Hit<TwinFloats> hits = still_hits(search_for(query, triangles_, lanes));
    trace_packets(others_.get(), rays, lanes, arguments, hits);
    trace_packets(strokes_.get(), rays, lanes & sharp_lanes, arguments, hits);
    return hits;
}

Hit<TwinFloats> Rays::hits_on(const std::uint32_t* objects, const Ray<TwinFloats>& rays, LaneBits lanes) const {
    Query query(scene_, blends_exactly);
    query.rays = &rays;
    query.objects = objects;
    auto arguments = arguments_for<RTCIntersectArguments>(query, RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER);
    Hit<TwinFloats> hits = still_hits(search_for(query, triangles_, lanes));
    trace_packets(others_.get(), rays, lanes, arguments, hits);
    return hits;
}

Rays::Passage Rays::passage(const Ray<TwinFloats>& rays, LaneBits lanes, int use, bool is_from_camera) const {
    Passage passage{lanes};
    passage.tints.fill({1, 1, 1});
    Query query(scene_, blends_exactly);
    query.rays = &rays;
    query.use = use;
    query.is_from_camera = is_from_camera;
    query.tints = passage.tints.data();
    auto arguments = arguments_for<RTCOccludedArguments>(query, is_from_camera && hides_from_camera_
                                                                    ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER
                                                                    : RTC_RAY_QUERY_FLAG_INCOHERENT);
    Search search = search_for(query, triangles_, lanes);
    search.lanes &= ~stopped_lanes(search);
    passage.clear = search.lanes & ~instances_.stopped_lanes(search);
    if (!others_ && !(is_from_camera && strokes_)) return passage;
    const Embree& embree = Embree::shared();
    const auto occluded = for_packets(embree.rtcOccluded4, embree.rtcOccluded8, embree.rtcOccluded16);
    for_each_packet(rays, passage.clear, [&](const int* valid, RayPacket& packet, const auto& /*half*/, int first) {
        if (others_) occluded(valid, others_.get(), &packet.ray, &arguments);
        if (is_from_camera && strokes_) occluded(valid, strokes_.get(), &packet.ray, &arguments);
        passage.clear &= ~(bits_of(load(packet.ray.tfar) < 0) << first);
    });
    return passage;
}

}  // namespace tondo
