// PNG, TGA, BMP, Radiance HDR and npy, and what stands around the libraries for JPEG, WebP and OpenEXR.

#include <libdeflate.h>

#include "base/bytes.hpp"
#include "fuzzer.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/png.hpp"

namespace {

/// A fuzzer cannot guess checksums, so those of a PNG file's chunks are put right.
std::string with_checksums(std::string file) {
    if (!file.starts_with(tondo::png::signature)) return file;
    for (std::size_t start = tondo::png::signature.size(); start + 12 <= file.size();) {
        std::size_t length = 0;
        for (std::size_t byte = 0; byte < 4; ++byte)
            length = length << 8 | static_cast<std::uint8_t>(file[start + byte]);
        if (length > file.size() - start - 12) break;
        const std::uint32_t sum = libdeflate_crc32(0, &file[start + 4], length + 4);
        for (std::size_t byte = 0; byte < 4; ++byte)
            file[start + 8 + length + byte] = static_cast<char>(sum >> (24 - 8 * byte));
        start += length + 12;
    }
    return file;
}

}  // namespace

void tondo::fuzz::take_input(const std::string& input) {
    constexpr std::size_t most_pixels = 1 << 16;
    const SharedBytes file = bytes_of(with_checksums(input));
    if (!input.starts_with(npy_signature) && read_image_header(file.bytes).size.area() > most_pixels) return;
    decode_channels(file.bytes);
    decode_linear(file.bytes);
}
