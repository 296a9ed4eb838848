#include "shading/extra_lobes.hpp"

namespace tondo {

template TwinFloats sheen_reflectance(TwinFloats, TwinFloats, TwinFloats, TwinFloats);
template Scattering<TwinFloats> scatter_layers(const Reflectance<TwinFloats>&, const LobeOdds<TwinFloats>&,
                                               const Vec3<TwinFloats>&, const TwinMask&);
template ScatteringSample<TwinFloats> sample_layers(const Reflectance<TwinFloats>&, const LobeOdds<TwinFloats>&,
                                                    const Vec2<TwinFloats>&, const TwinFloats&);

}  // namespace tondo
