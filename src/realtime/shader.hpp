#pragma once

// Deferred shading of batches, one stage at a time.

#include "realtime/batches.hpp"
#include "realtime/light_list.hpp"

namespace tondo {

/// The surfaces and materials of a batch's fragments.
struct BatchPoints {
    std::array<SurfacePoint<TwinFloats>, Batch::max_vectors> surfaces;
    std::array<MaterialPoint<TwinFloats>, Batch::max_vectors> materials;

    void find_surfaces(const DrawView& draw, const SurfaceNeeds& needs, const Batch& batch);
    void find_materials(const DrawView& draw, int vectors);
};

/// One vector of them.
struct ShadedPoints {
    const DrawView& draw;
    const TwinInts& element;
    const SurfacePoint<TwinFloats>& surface;
    const MaterialPoint<TwinFloats>& material;
};

class Shader {
public:
    /// Writes the colours of the batch's fragments into their layers.
    void shade(const DrawView& draw, const Batch& batch, const View& view, const Lighting& lighting,
               const LightList& lights, Layers& layers);

private:
    void deliver(const Batch& batch, bool is_blended, Layers& layers) const;

    BatchPoints points_;
    std::array<Vec3<TwinFloats>, Batch::max_vectors> radiances_;
};

}  // namespace tondo
