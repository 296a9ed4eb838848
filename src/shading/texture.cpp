#include "shading/texture.hpp"

namespace tondo {

template void find_taps(const TextureStack&, const Footprint<Floats>&, Taps<Floats>&);
template void find_taps(const TextureStack&, const Footprint<TwinFloats>&, Taps<TwinFloats>&);
template Texel<Floats> filter_taps(const TextureStack&, const Taps<Floats>&);
template Texel<TwinFloats> filter_taps(const TextureStack&, const Taps<TwinFloats>&);

}  // namespace tondo
