#pragma once

#include <libdeflate.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace tondo::test {

using ZipEntries = std::vector<std::pair<std::string, std::string>>;

inline std::string little_endian(std::uint64_t value, int bytes) {
    std::string text;
    for (int byte = 0; byte < bytes; ++byte) text += static_cast<char>(value >> (8 * byte));
    return text;
}

inline std::string deflated(const std::string& content) {
    libdeflate_compressor* const packer = libdeflate_alloc_compressor(1);
    std::string packed(libdeflate_deflate_compress_bound(packer, content.size()), '\0');
    packed.resize(libdeflate_deflate_compress(packer, content.data(), content.size(), packed.data(), packed.size()));
    libdeflate_free_compressor(packer);
    return packed;
}

enum class Packing : std::uint8_t { stored = 0, deflated = 8 };

/// A zip file of names and their contents.
inline std::string zip_of(const ZipEntries& entries, Packing packing = Packing::deflated) {
    std::string body;
    std::string directory;
    for (const auto& [name, content] : entries) {
        const std::string data = packing == Packing::deflated ? deflated(content) : content;
        const std::string fields = little_endian(20, 4) + little_endian(static_cast<std::uint64_t>(packing), 6) +
                                   little_endian(libdeflate_crc32(0, content.data(), content.size()), 4) +
                                   little_endian(data.size(), 4) + little_endian(content.size(), 4) +
                                   little_endian(name.size(), 4);
        directory.append("PK\1\2").append(little_endian(20, 2)).append(fields).append(10, '\0');
        directory.append(little_endian(body.size(), 4)).append(name);
        body.append("PK\3\4").append(fields).append(name).append(data);
    }
    const std::string count = little_endian(entries.size(), 2);
    return body + directory + "PK\5\6" + little_endian(0, 4) + count + count + little_endian(directory.size(), 4) +
           little_endian(body.size(), 6);
}

/// A 3MF package around the XML of a model, and other parts.
inline std::string package_of(const std::string& model, ZipEntries parts = {}, Packing packing = Packing::deflated) {
    parts.emplace_back("3D/3dmodel.model", model);
    parts.emplace_back("_rels/.rels",
                       "<Relationships><Relationship Target='/3D/3dmodel.model' "
                       "Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>");
    return zip_of(parts, packing);
}

/// A 32-bit TGA file of pixels that are 0xAARRGGBB, from the top row down.
inline std::string tga_of(int width, const std::vector<std::uint32_t>& pixels) {
    std::string file = little_endian(2 << 16, 8) + little_endian(0, 4) + little_endian(width, 2) +
                       little_endian(pixels.size() / width, 2) + little_endian(0x2820, 2);
    for (const std::uint32_t pixel : pixels) file += little_endian(pixel, 4);
    return file;
}

}  // namespace tondo::test
