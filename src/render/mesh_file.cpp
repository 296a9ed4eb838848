#include "render/mesh_file.hpp"

#include "base/fail.hpp"
#include "render/quantize.hpp"

namespace tondo {

Buffer<std::uint8_t> encode_ply(const Primitive& mesh, ToneCurve curve) {
    if (mesh.topology != Topology::triangles || mesh.colors.size() != mesh.positions.size())
        throw UsageError("the mesh must have triangles, and a colour for each vertex");
    Image<float> light({static_cast<int>(mesh.colors.size()), 1}, 4);
    std::ranges::copy(std::span(reinterpret_cast<const float*>(mesh.colors.data()), light.values.size()),
                      light.values.begin());
    const Image<std::uint8_t> colors = quantize_light(light, 3, curve);

    const std::string header = formatted(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float "
        "z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face {}\nproperty list uchar uint "
        "vertex_indices\nend_header\n",
        mesh.positions.size(), mesh.indices.size() / 3);
    Buffer<std::uint8_t> file(header.size() + 15 * mesh.positions.size() + 13 * (mesh.indices.size() / 3));
    std::uint8_t* next = std::ranges::copy(header, file.data()).out;
    const auto put = [&](const void* bytes, std::size_t count) {
        next = std::copy_n(static_cast<const std::uint8_t*>(bytes), count, next);
    };
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        put(&mesh.positions[vertex], sizeof(Vec3f));
        put(&colors.values[3 * vertex], 3);
    }
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        *next++ = 3;
        put(&mesh.indices[first], 3 * sizeof(std::uint32_t));
    }
    return file;
}

}  // namespace tondo
