#pragma once

// Builds Embree's bounding-volume hierarchies, for all that a `LaneTree` does not hold. A hit's geometry
// is the index of its part.

#include "prepare/view.hpp"
#include "trace/embree.hpp"
#include "trace/stopping.hpp"

namespace tondo {

class HierarchyBuilder {
public:
    explicit HierarchyBuilder(std::span<const Part> parts);

    /// Of moving triangles and exact shapes. Null if there are none.
    EmbreeOwner<RTCScene> build_surfaces() const;
    /// Null if there are no points or lines.
    EmbreeOwner<RTCScene> build_strokes(const StrokeSizes& sizes) const;

private:
    EmbreeOwner<RTCScene> new_scene() const;
    EmbreeOwner<RTCGeometry> new_geometry(RTCGeometryType type, const Part& part) const;
    EmbreeOwner<RTCGeometry> moving_mesh(const Part& part) const;
    EmbreeOwner<RTCGeometry> exact_shape(const Part& part) const;
    EmbreeOwner<RTCGeometry> strokes(const Part& part, const StrokeSizes& sizes) const;
    template <class T>
    std::span<T> new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, std::size_t count,
                            int slot = 0) const;
    void attach(RTCScene scene, const EmbreeOwner<RTCGeometry>& geometry, std::size_t id) const;
    void commit(RTCScene scene) const;
    void check() const { embree_.check(device_.get()); }

    const Embree& embree_ = Embree::shared();
    std::span<const Part> parts_;
    EmbreeOwner<RTCDevice> device_;
};

}  // namespace tondo
