#pragma once

// The geometric passes, from one sample at each pixel's centre.

#include "realtime/shader.hpp"
#include "tondo/frame.hpp"

namespace tondo {

/// Calls `visit(pass, image, channels)` for each.
template <class Visit>
void for_each_geometric_pass(Frame& frame, const Visit& visit) {
    visit(Pass::depth, frame.depth, 1);
    visit(Pass::distance, frame.distance, 1);
    visit(Pass::normal, frame.normal, 3);
    visit(Pass::camera_normal, frame.camera_normal, 3);
    visit(Pass::position, frame.position, 3);
    visit(Pass::albedo, frame.albedo, 3);
    visit(Pass::uv, frame.uv, 3);
    visit(Pass::id, frame.id, 1);
    visit(Pass::roughness, frame.roughness, 1);
    visit(Pass::metallic, frame.metallic, 1);
    visit(Pass::emission, frame.emission, 3);
    visit(Pass::occlusion, frame.occlusion, 1);
}

/// Zeroes the tile in each geometric pass of `frame` that is not empty.
void clear_passes(const SceneView& seen, const Tile& tile, Frame& frame);

/// One vector of pixels that see one object.
struct PassPoints {
    Vec2<TwinInts> pixels;  ///< From the top left.
    LaneBits lanes;
    std::uint32_t object;
    const SurfacePoint<TwinFloats>& surface;  ///< In the view's shading space.
    const MaterialPoint<TwinFloats>& material;
};

/// Writes them into those passes.
void write_pass_points(const View& view, const PassPoints& points, const ScreenOcclusion* occlusion, Frame& frame);

/// Writes a batch's fragments into those passes. `points` is scratch memory.
void write_passes(const SceneView& seen, const DrawView& draw, const Batch& batch, const ScreenOcclusion* occlusion,
                  BatchPoints& points, Frame& frame);

}  // namespace tondo
