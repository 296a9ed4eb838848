#include "formats/gltf_file.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <algorithm>

#include "image/encode.hpp"

namespace tondo::test {
namespace {

std::string with_double_quotes(std::string json) {
    std::ranges::replace(json, '\'', '"');
    return json;
}

std::string word(std::size_t value) { return bytes_of(std::vector{static_cast<std::uint32_t>(value)}); }

}  // namespace

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

std::string grey_png(std::uint8_t level) {
    Image<std::uint8_t> image({1, 1}, 1);
    image.values[0] = level;
    const Buffer<std::uint8_t> file = encode_png(image, SampleMeaning::srgb);
    return {file.begin(), file.end()};
}

GltfFile GltfFile::with_triangle(const std::string& primitive) {
    GltfFile file;
    file.add_accessor(triangle_corners, 5126, "VEC3");
    file.add("meshes", "'primitives':[{" + primitive + "}]");
    file.add("nodes", "'mesh':0");
    return file;
}

std::string GltfFile::add(const std::string& array, const std::string& members) {
    arrays_[array].push_back('{' + members + '}');
    return std::to_string(arrays_[array].size() - 1);
}

std::string GltfFile::store(std::string_view bytes) {
    const std::string offset = std::to_string(buffer_.size());
    buffer_.append(bytes).append(-bytes.size() % 4, '\0');
    return "'buffer':0,'byteOffset':" + offset + ",'byteLength':" + std::to_string(bytes.size());
}

std::string GltfFile::add_view(std::string_view bytes, const std::string& more) {
    return add("bufferViews", store(bytes) + more);
}

std::string GltfFile::json(const std::string& uri) const {
    auto arrays = arrays_;
    const std::string source = uri.empty() ? "" : ",'uri':'" + uri + "'";
    arrays["buffers"].insert(arrays["buffers"].begin(),
                             "{'byteLength':" + std::to_string(buffer_.size()) + source + '}');
    std::string text = "{'asset':{'version':'2.0'}" + root_;
    for (const auto& [name, entries] : arrays) {
        text += ",\n'" + name + "':[";
        for (const std::string& entry : entries) text += entry + ',';
        text.back() = ']';
    }
    return with_double_quotes(text + '}');
}

std::string GltfFile::glb(std::string json) const {
    json.append(-json.size() % 4, ' ');
    const std::string chunks = word(json.size()) + "JSON" + json + word(buffer_.size()) + "BIN" + '\0' + buffer_;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

Scene GltfFile::read(const std::string& scene) const { return read_gltf(Scratch().write("model.glb", glb()), {scene}); }

Scene GltfFile::read_with(const std::string& from, const std::string& to) const {
    return read_gltf(
        Scratch().write("model.glb", glb(replaced(json(), with_double_quotes(from), with_double_quotes(to)))));
}

GltfFile draco_square() {
    const std::array<Vec3f, 4> corners{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}};
    const std::array<std::uint8_t, 3> color{255, 51, 0};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(2);
    const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int colors = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    for (std::uint32_t face = 0; face < 2; ++face) {
        builder.SetAttributeValuesForFace(positions, draco::FaceIndex(face), corners.data(), &corners[face + 1],
                                          &corners[face + 2]);
        builder.SetPerFaceAttributeValueForFace(colors, draco::FaceIndex(face), color.data());
    }
    draco::EncoderBuffer encoded;
    EXPECT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

    GltfFile file;
    file.set("'extensionsRequired':['KHR_draco_mesh_compression']");
    file.add_view({encoded.data(), encoded.size()});
    file.add("accessors", "'count':4,'componentType':5126,'type':'VEC3'");
    file.add("accessors", "'count':4,'componentType':5121,'type':'VEC3','normalized':true");
    file.add("accessors", "'count':6,'componentType':5123,'type':'SCALAR'");
    file.add("meshes",
             "'primitives':[{'attributes':{'POSITION':0,'COLOR_0':1},'indices':2,'extensions':{"
             "'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'COLOR_0':1,'POSITION':0}}}}]");
    file.add("nodes", "'mesh':0");
    return file;
}

GltfFile meshopt_triangle(const std::string& extension) {
    GltfFile file;
    file.set("'extensionsRequired':['" + extension + "']");
    file.add("buffers", "'byteLength':64,'extensions':{'" + extension + "':{'fallback':true}}");
    std::array<unsigned char, 1024> encoded{};
    const auto add_view = [&](std::size_t size, const std::string& layout) {
        const std::string range = file.store(std::string(encoded.begin(), encoded.begin() + size));
        file.add("bufferViews", "'buffer':1,'byteLength':36,'extensions':{'" + extension + "':{" + range +
                                    ",'count':3," + layout + "}}");
    };

    std::array<std::uint32_t, 9> filtered{};
    const std::array<float, 9> positions{0, 0, 0, 1, 0, 0, 0, 1, 0};
    meshopt_encodeFilterExp(filtered.data(), 3, 12, 16, positions.data(), meshopt_EncodeExpSeparate);
    add_view(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), filtered.data(), 3, 12),
             "'byteStride':12,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'");
    const std::array<float, 12> normals{0, 0, 1, 0, 0, 0, -1, 0, 1, 0, 0, 0};
    meshopt_encodeFilterOct(filtered.data(), 3, 4, 8, normals.data());
    add_view(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), filtered.data(), 3, 4),
             "'byteStride':4,'mode':'ATTRIBUTES','filter':'OCTAHEDRAL'");
    const std::array<unsigned, 3> indices{0, 1, 2};
    add_view(meshopt_encodeIndexBuffer(encoded.data(), encoded.size(), indices.data(), 3),
             "'byteStride':2,'mode':'TRIANGLES'");

    file.add("accessors", "'bufferView':0,'count':3,'componentType':5126,'type':'VEC3'");
    file.add("accessors", "'bufferView':1,'count':3,'componentType':5120,'type':'VEC4','normalized':true");
    file.add("accessors", "'bufferView':2,'count':3,'componentType':5123,'type':'SCALAR'");
    file.add("meshes", "'primitives':[{'attributes':{'POSITION':0,'NORMAL':0,'TANGENT':1},'indices':2}]");
    file.add("nodes", "'mesh':0");
    return file;
}

}  // namespace tondo::test
