#include "formats/gltf/buffers.hpp"

#include "base/parallel.hpp"
#include "formats/gltf/meshopt.hpp"
#include "formats/gltf/uri.hpp"

namespace tondo::gltf {
namespace {

SharedBytes read_buffer(Json buffer, const std::optional<SharedBytes>& stored, AssetFolder& assets) {
    const Json uri = buffer["uri"];
    // A buffer with no data is a fault only once a view reads it: meshopt need not mark its stand-ins.
    if (meshopt_extension(buffer)["fallback"].flag_or_false() || (!uri && !stored)) return {};

    const std::string_view name = uri ? uri.text() : "";
    SharedBytes data;
    try {
        data = uri ? read_uri(name, assets) : *stored;
    } catch (const Error& error) {
        uri.fail("{}", error.what());
    }
    const std::size_t length = buffer["byteLength"].size();
    if (length > data.bytes.size()) {
        const std::string source = uri && !is_data_uri(name) ? excerpt(name) : "its data";
        buffer["byteLength"].fail("is {}, but {} has {} bytes", length, source, data.bytes.size());
    }
    return {data.owner, data.bytes.first(length)};
}

/// The bytes that the `buffer`, `byteOffset` and `byteLength` of `range` name.
SharedBytes cut_range(const Document& document, const std::vector<SharedBytes>& buffers, Json range) {
    const int index = document.buffers.index(range["buffer"]);
    const SharedBytes& buffer = buffers[index];
    if (!buffer.owner) range["buffer"].fail("buffers[{}] has no data", index);
    const std::size_t offset = range["byteOffset"].size_or(0);
    const std::size_t length = range["byteLength"].size();
    if (offset + length > buffer.bytes.size()) {
        range.fail("ends at byte {}, but buffers[{}] has {}", offset + length, index, buffer.bytes.size());
    }
    return {buffer.owner, buffer.bytes.subspan(offset, length)};
}

BufferView read_buffer_view(const Document& document, const std::vector<SharedBytes>& buffers, Json view) {
    constexpr std::size_t longest_stride = 256;  // 252 in the core, 256 with meshopt
    const std::size_t stride = view["byteStride"].size_or(0);
    if (stride > longest_stride) view["byteStride"].fail("is {}, above the limit of {}", stride, longest_stride);

    const Json compression = meshopt_extension(view);
    if (!compression) return {cut_range(document, buffers, view), stride};
    const SharedBytes compressed = cut_range(document, buffers, compression);
    return {SharedBytes::adopt(decode_meshopt(compression, compressed.bytes, document.budget)), stride};
}

}  // namespace

std::vector<SharedBytes> read_buffers(const Document& document, const std::optional<SharedBytes>& binary_chunk,
                                      AssetFolder& assets) {
    std::vector<SharedBytes> buffers(document.buffers.size());
    parallel_for(buffers.size(), [&](std::size_t index) {
        buffers[index] = read_buffer(document.buffers[index], index == 0 ? binary_chunk : std::nullopt, assets);
    });
    return buffers;
}

std::vector<BufferView> read_buffer_views(const Document& document, const std::vector<SharedBytes>& buffers) {
    std::vector<BufferView> views(document.buffer_views.size());
    parallel_for(views.size(), [&](std::size_t index) {
        views[index] = read_buffer_view(document, buffers, document.buffer_views[index]);
    });
    return views;
}

}  // namespace tondo::gltf
