#include "formats/ply/write_ply.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/fail.hpp"
#include "math/srgb.hpp"

namespace tondo {

Buffer<std::uint8_t> encode_ply(const Primitive& mesh) {
    static_assert(std::endian::native == std::endian::little);
    const std::string header = formatted(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\n"
        "property float x\nproperty float y\nproperty float z\n{}{}"
        "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
        mesh.positions.size(), mesh.normals.empty() ? "" : "property float nx\nproperty float ny\nproperty float nz\n",
        mesh.colors.empty() ? "" : "property uchar red\nproperty uchar green\nproperty uchar blue\n",
        mesh.indices.size() / 3);
    Buffer<std::uint8_t> file(header.begin(), header.end());
    const auto put = [&](const auto& value) {
        const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&value);
        for (std::size_t byte = 0; byte < sizeof(value); ++byte) file.push_back(bytes[byte]);
    };
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        put(mesh.positions[vertex]);
        if (!mesh.normals.empty()) put(mesh.normals[vertex]);
        for (int channel = 0; channel < 3 && !mesh.colors.empty(); ++channel) {
            const double level = 255 * exact_srgb_from_linear(std::clamp(mesh.colors[vertex].xyz()[channel], 0.F, 1.F));
            put(static_cast<std::uint8_t>(std::lround(level)));
        }
    }
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        if (corner % 3 == 0) put(std::uint8_t{3});
        put(mesh.indices[corner]);
    }
    return file;
}

}  // namespace tondo
