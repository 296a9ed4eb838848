#include "formats/gltf/container.hpp"

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"

namespace tondo::gltf {
namespace {

constexpr std::uint32_t glb_magic = 0x46546C67;     // "glTF"
constexpr std::uint32_t json_chunk = 0x4E4F534A;    // "JSON"
constexpr std::uint32_t binary_chunk = 0x004E4942;  // "BIN"

struct FileHeader {
    std::uint32_t magic, version, length;
};

struct ChunkHeader {
    std::uint32_t length, type;
};

/// The chunks, without whatever follows the length that the header gives.
Bytes after_header(Bytes file) {
    if (file.size() < sizeof(FileHeader)) fail("the file ends within its header");
    const auto header = load_unaligned<FileHeader>(file.data());
    if (header.version != 2) fail("this is binary glTF {}; only glTF 2 is supported", header.version);
    if (header.length > file.size() || header.length < sizeof header) {
        fail("the header gives a length of {} bytes, but the file has {}", header.length, file.size());
    }
    return file.first(header.length).subspan(sizeof header);
}

Container open_binary(const SharedBytes& file) {
    Container container;
    for (Bytes rest = after_header(file.bytes); rest.size() >= sizeof(ChunkHeader);) {
        const auto chunk = load_unaligned<ChunkHeader>(rest.data());
        rest = rest.subspan(sizeof chunk);
        if (chunk.length > rest.size()) {
            fail("byte {}: a chunk claims {} bytes, but {} are left", rest.data() - file.bytes.data(), chunk.length,
                 rest.size());
        }
        const Bytes content = rest.first(chunk.length);
        if (chunk.type == json_chunk && container.json.empty()) container.json = as_text(content);
        if (chunk.type == binary_chunk && !container.binary) container.binary = {file.owner, content};
        rest = rest.subspan(chunk.length);
    }
    if (container.json.empty()) fail("there is no JSON chunk");
    return container;
}

}  // namespace

Container open_container(const SharedBytes& file) {
    const bool is_binary = file.bytes.size() >= 4 && load_unaligned<std::uint32_t>(file.bytes.data()) == glb_magic;
    Container container = is_binary ? open_binary(file) : Container{as_text(file.bytes), std::nullopt};
    while (container.json.ends_with('\0')) container.json.remove_suffix(1);  // some exporters pad with these
    const std::size_t start = container.json.find_first_not_of(" \t\r\n");
    if (start == std::string_view::npos) fail("the file is empty");
    if (container.json[start] != '{') fail("not glTF: it is neither binary glTF nor a JSON object in UTF-8");
    return container;
}

}  // namespace tondo::gltf
