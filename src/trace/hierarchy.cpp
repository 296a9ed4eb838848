#include "trace/hierarchy.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "trace/exact_shape.hpp"

namespace tondo {

HierarchyBuilder::HierarchyBuilder(std::span<const Part> parts)
    : parts_(parts), device_(embree_.rtcNewDevice(nullptr)) {
    check();
}

EmbreeOwner<RTCScene> HierarchyBuilder::new_scene() const {
    EmbreeOwner<RTCScene> scene(embree_.rtcNewScene(device_.get()));
    check();
    // Only a robust scene is watertight. At this quality no triangle is split, so thin glass tints a shadow ray once.
    embree_.rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
    embree_.rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_MEDIUM);
    return scene;
}

EmbreeOwner<RTCGeometry> HierarchyBuilder::new_geometry(RTCGeometryType type, const Part& part) const {
    EmbreeOwner<RTCGeometry> geometry(embree_.rtcNewGeometry(device_.get(), type));
    check();
    embree_.rtcSetGeometryEnableFilterFunctionFromArguments(geometry.get(), is_doubtful(part));
    return geometry;
}

template <class T>
std::span<T> HierarchyBuilder::new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, std::size_t count,
                                          int slot) const {
    void* const memory = embree_.rtcSetNewGeometryBuffer(geometry, type, slot, format, sizeof(T), count);
    check();
    return {static_cast<T*>(memory), count};
}

void HierarchyBuilder::attach(RTCScene scene, const EmbreeOwner<RTCGeometry>& geometry, std::size_t id) const {
    embree_.rtcCommitGeometry(geometry.get());
    embree_.rtcAttachGeometryByID(scene, geometry.get(), static_cast<unsigned>(id));
    check();
}

void HierarchyBuilder::commit(RTCScene scene) const {
    lend_threads([&] { embree_.rtcCommitScene(scene); });
    check();
}

/// Keys may number their vertices differently, so each triangle gets its own.
EmbreeOwner<RTCGeometry> HierarchyBuilder::moving_mesh(const Part& part) const {
    EmbreeOwner<RTCGeometry> geometry = new_geometry(RTC_GEOMETRY_TYPE_TRIANGLE, part);
    embree_.rtcSetGeometryTimeStepCount(geometry.get(), part.key_count);
    const std::span triangles =
        new_buffer<Vec3<std::int32_t>>(geometry.get(), RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, part.element_count);
    for (int element = 0; element < part.element_count; ++element)
        triangles[element] = Vec3<std::int32_t>{0, 1, 2} + 3 * element;
    for (int key = 0; key < part.key_count; ++key) {
        const std::span positions =
            new_buffer<Vec3f>(geometry.get(), RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, 3 * triangles.size(), key);
        for (std::size_t corner = 0; corner < positions.size(); ++corner) {
            positions[corner] = corner_of(part.keys[key], static_cast<int>(corner / 3), static_cast<int>(corner % 3));
        }
    }
    return geometry;
}

/// Each query brings the functions that intersect it.
EmbreeOwner<RTCGeometry> HierarchyBuilder::exact_shape(const Part& part) const {
    EmbreeOwner<RTCGeometry> geometry = new_geometry(RTC_GEOMETRY_TYPE_USER, part);
    embree_.rtcSetGeometryUserPrimitiveCount(geometry.get(), 1);
    embree_.rtcSetGeometryUserData(geometry.get(), const_cast<Bounds*>(&part.shape->placed_bounds));
    const auto give_bounds = [](const RTCBoundsFunctionArguments* arguments) {
        const Bounds& bounds = *static_cast<const Bounds*>(arguments->geometryUserPtr);
        const double rounding = 0x1p-22 * (length(bounds.low) + length(bounds.high));
        const Vec3f low = convert<float>(bounds.low - rounding);
        const Vec3f high = convert<float>(bounds.high + rounding);
        *arguments->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
    };
    embree_.rtcSetGeometryBoundsFunction(geometry.get(), give_bounds, nullptr);
    return geometry;
}

EmbreeOwner<RTCGeometry> HierarchyBuilder::strokes(const Part& part, const StrokeSizes& sizes) const {
    const bool is_lines = part.topology == Topology::lines;
    const int ends = is_lines ? 2 : 1;
    EmbreeOwner<RTCGeometry> geometry =
        new_geometry(is_lines ? RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE : RTC_GEOMETRY_TYPE_SPHERE_POINT, part);
    const std::span balls = new_buffer<Vec4f>(geometry.get(), RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4,
                                              std::size_t{1} * ends * part.element_count);
    for (int ball = 0; ball < ends * part.element_count; ++ball) {
        const Vec3f center = corner_of(part.keys[0], ball / ends, ball % ends);
        balls[ball] = {center.x, center.y, center.z, sizes.radius_at(center, part.topology)};
    }
    if (is_lines) {
        const std::span starts =
            new_buffer<std::int32_t>(geometry.get(), RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, part.element_count);
        for (int element = 0; element < part.element_count; ++element) starts[element] = 2 * element;
    }
    return geometry;
}

EmbreeOwner<RTCScene> HierarchyBuilder::build_surfaces() const {
    EmbreeOwner<RTCScene> scene;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        const Part& part = parts_[index];
        if (part.topology != Topology::triangles || is_still_mesh(part)) continue;
        if (!scene) scene = new_scene();
        attach(scene.get(), part.shape != nullptr ? exact_shape(part) : moving_mesh(part), index);
    }
    if (scene) commit(scene.get());
    return scene;
}

EmbreeOwner<RTCScene> HierarchyBuilder::build_strokes(const StrokeSizes& sizes) const {
    EmbreeOwner<RTCScene> scene;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        if (parts_[index].topology == Topology::triangles) continue;
        if (!scene) scene = new_scene();
        attach(scene.get(), strokes(parts_[index], sizes), index);
    }
    if (scene) commit(scene.get());
    return scene;
}

}  // namespace tondo
