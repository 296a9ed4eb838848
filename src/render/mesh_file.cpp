#include "render/mesh_file.hpp"

#include "base/fail.hpp"
#include "formats/ply/write_ply.hpp"
#include "render/quantize.hpp"

namespace tondo {

Buffer<std::uint8_t> encode_ply(const Primitive& mesh, ToneCurve curve) {
    if (mesh.topology != Topology::triangles || mesh.colors.size() != mesh.positions.size())
        throw UsageError("the mesh must have triangles, and a colour for each vertex");
    Image<float> light({static_cast<int>(mesh.colors.size()), 1}, 4);
    std::ranges::copy(std::span(reinterpret_cast<const float*>(mesh.colors.data()), light.values.size()),
                      light.values.begin());
    return encode_ply(mesh, quantize_light(light, 3, curve).values);
}

}  // namespace tondo
