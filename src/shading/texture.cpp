#include "shading/texture.hpp"

namespace tondo {

template Texel<Floats> sample_texture(const TextureStack&, const Footprint<Floats>&);

}  // namespace tondo
