#include "formats/gltf/meshopt.hpp"

#include <meshoptimizer.h>

namespace tondo::gltf {
namespace {

// The library refuses bad data, but only asserts that strides and counts suit it. So each step says what it takes.

struct Codec {
    int (*decode)(void* output, std::size_t count, std::size_t stride, const unsigned char* input, std::size_t size);
    bool (*takes)(std::size_t count, std::size_t stride);
};

struct PostFilter {
    void (*apply)(void* data, std::size_t count, std::size_t stride);
    bool (*takes)(std::size_t stride);
};

Codec codec_of(Json mode) {
    constexpr auto vertices = [](std::size_t, std::size_t stride) {
        return stride > 0 && stride <= 256 && stride % 4 == 0;
    };
    constexpr auto indices = [](std::size_t, std::size_t stride) { return stride == 2 || stride == 4; };
    constexpr auto triangles = [](std::size_t count, std::size_t stride) {
        return count % 3 == 0 && (stride == 2 || stride == 4);
    };
    return mode.choice<Codec>({{"ATTRIBUTES", {meshopt_decodeVertexBuffer, vertices}},
                               {"TRIANGLES", {meshopt_decodeIndexBuffer, triangles}},
                               {"INDICES", {meshopt_decodeIndexSequence, indices}}});
}

PostFilter filter_of(Json filter) {
    constexpr auto four_bytes_or_shorts = [](std::size_t stride) { return stride == 4 || stride == 8; };
    constexpr auto four_shorts = [](std::size_t stride) { return stride == 8; };
    constexpr auto floats = [](std::size_t stride) { return stride % 4 == 0; };
    if (!filter) return {};
    return filter.choice<PostFilter>({{"NONE", {}},
                                      {"OCTAHEDRAL", {meshopt_decodeFilterOct, four_bytes_or_shorts}},
                                      {"QUATERNION", {meshopt_decodeFilterQuat, four_shorts}},
                                      {"EXPONENTIAL", {meshopt_decodeFilterExp, floats}},
                                      {"COLOR", {meshopt_decodeFilterColor, four_bytes_or_shorts}}});
}

}  // namespace

Json meshopt_extension(Json owner) {
    const Json newer = owner.extension("KHR_meshopt_compression");
    return newer ? newer : owner.extension("EXT_meshopt_compression");
}

Buffer<std::uint8_t> decode_meshopt(Json compression, Bytes compressed, const MemoryBudget& budget) {
    const std::size_t count = compression["count"].size();
    const std::size_t stride = compression["byteStride"].size();
    const Codec codec = codec_of(compression["mode"]);
    const PostFilter filter = filter_of(compression["filter"]);
    if (!codec.takes(count, stride) || (filter.apply && !filter.takes(stride))) {
        compression.fail("a count of {} and a byteStride of {} do not suit its mode and filter", count, stride);
    }

    budget.claim(count * stride, compression);
    Buffer<std::uint8_t> decoded(count * stride);
    if (count == 0) return decoded;
    if (codec.decode(decoded.data(), count, stride, compressed.data(), compressed.size()) != 0) {
        compression.fail("the compressed data is corrupt");
    }
    if (filter.apply) filter.apply(decoded.data(), count, stride);
    return decoded;
}

}  // namespace tondo::gltf
