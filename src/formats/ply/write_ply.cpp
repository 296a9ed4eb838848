#include "formats/ply/write_ply.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tondo {

Buffer<std::uint8_t> encode_ply(const Primitive& mesh, std::span<const std::uint8_t> rgb) {
    const std::string header = formatted(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\n"
        "property float x\nproperty float y\nproperty float z\n{}"
        "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
        mesh.positions.size(), rgb.empty() ? "" : "property uchar red\nproperty uchar green\nproperty uchar blue\n",
        mesh.indices.size() / 3);
    Buffer<std::uint8_t> file(header.size() + 12 * mesh.positions.size() + rgb.size() + 13 * (mesh.indices.size() / 3));
    std::uint8_t* next = std::ranges::copy(header, file.data()).out;
    const auto put = [&](const void* bytes, std::size_t count) {
        next = std::copy_n(static_cast<const std::uint8_t*>(bytes), count, next);
    };
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        put(&mesh.positions[vertex], sizeof(Vec3f));
        if (!rgb.empty()) put(&rgb[3 * vertex], 3);
    }
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        *next++ = 3;
        put(&mesh.indices[first], 3 * sizeof(std::uint32_t));
    }
    return file;
}

}  // namespace tondo
