#include "shading/layering.hpp"

namespace tondo {

template void lay_extra_lobes(const MaterialPoint<float>&, const float&, const AlbedoTables&, Reflectance<float>&);
template void lay_extra_lobes(const MaterialPoint<TwinFloats>&, const TwinFloats&, const AlbedoTables&,
                              Reflectance<TwinFloats>&);

}  // namespace tondo
