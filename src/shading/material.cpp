#include "shading/material.hpp"

namespace tondo {

template void evaluate_material(const MaterialData&, std::span<const SurfacePoint<float>>, bool, MaterialPoint<float>*);
template void evaluate_material(const MaterialData&, std::span<const SurfacePoint<TwinFloats>>, bool,
                                MaterialPoint<TwinFloats>*);

}  // namespace tondo
