#include "formats/gltf/draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>
#include <stdexcept>

namespace tondo::gltf {
namespace {

/// The decoder sets memory aside for the vertices and faces that a stream claims, so they are counted first. They are
/// the first two numbers of the connectivity (Draco bitstream 2.2, the one that the extension allows).
void claim_memory(draco::DecoderBuffer stream, const MemoryBudget& budget, Json compression) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok() ||
        header.encoder_type != draco::TRIANGULAR_MESH) {
        compression.fail("the data is not a Draco mesh");
    }
    if (header.version_major != 2 || header.version_minor != 2) {
        compression.fail("the data is of Draco {}.{}, not 2.2", header.version_major, header.version_minor);
    }
    draco::GeometryMetadata metadata;
    std::uint8_t traversal = 0;
    std::array<std::uint32_t, 2> counts{};
    const bool is_whole =
        (!(header.flags & METADATA_FLAG_MASK) || draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata)) &&
        (header.encoder_method != draco::MESH_EDGEBREAKER_ENCODING || stream.Decode(&traversal)) &&
        draco::DecodeVarint(&counts.front(), &stream) && draco::DecodeVarint(&counts.back(), &stream);
    if (!is_whole) compression.fail("the Draco data ends within its header");

    constexpr std::size_t bytes_per_item = 32;  // a face's corners and their opposites, or a vertex's attributes
    budget.claim(bytes_per_item * (std::size_t{counts.front()} + counts.back()), compression);
}

std::unique_ptr<draco::Mesh> decode_mesh(const Document& document, Json compression) {
    const auto bytes = document.view(compression["bufferView"]).data.bytes;
    draco::DecoderBuffer stream;
    stream.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    claim_memory(stream, document.budget, compression);
    try {
        auto mesh = draco::Decoder().DecodeMeshFromBuffer(&stream);
        if (!mesh.ok()) compression.fail("the Draco data is corrupt: {}", mesh.status().error_msg_string());
        return std::move(mesh).value();
    } catch (const std::logic_error&) {  // from the containers that it sizes and indexes by the data
        compression.fail("the Draco data is corrupt");
    }
}

Component component_of(const draco::PointAttribute& attribute, Json id) {
    switch (attribute.data_type()) {
        case draco::DT_INT8:
            return Component::int8;
        case draco::DT_UINT8:
            return Component::uint8;
        case draco::DT_INT16:
            return Component::int16;
        case draco::DT_UINT16:
            return Component::uint16;
        case draco::DT_UINT32:
            return Component::uint32;
        case draco::DT_FLOAT32:
            return Component::float32;
        default:
            id.fail("the Draco attribute has a component type that glTF lacks");
    }
}

/// One element for each vertex: Draco stores once a value that vertices share.
Elements expand_attribute(const draco::Mesh& mesh, Json id, const MemoryBudget& budget) {
    const auto unique_id = static_cast<std::uint32_t>(std::min<std::size_t>(id.size(), UINT32_MAX));
    const draco::PointAttribute* const attribute = mesh.GetAttributeByUniqueId(unique_id);
    if (attribute == nullptr) id.fail("the Draco data has no attribute {}", id.size());
    const Component component = component_of(*attribute, id);
    const std::size_t size = size_of(component) * attribute->num_components();
    const bool is_mapped = attribute->is_mapping_identity() || attribute->indices_map_size() >= mesh.num_points();
    const std::size_t stored = is_mapped && attribute->IsValid() ? attribute->buffer()->data_size() : 0;

    budget.claim(size * mesh.num_points(), id);
    Buffer<std::uint8_t> bytes(size * mesh.num_points());
    for (std::uint32_t vertex = 0; vertex < mesh.num_points(); ++vertex) {
        const std::size_t start = is_mapped ? size * attribute->mapped_index(draco::PointIndex(vertex)).value() : 0;
        if (size == 0 || start + size > stored) id.fail("the Draco attribute has no value for vertex {}", vertex);
        std::memcpy(&bytes[vertex * size], attribute->buffer()->data() + start, size);
    }
    return {SharedBytes::adopt(std::move(bytes)), component, size};
}

}  // namespace

DracoMesh decode_draco(const Document& document, Json compression, Json attributes) {
    const std::unique_ptr<draco::Mesh> mesh = decode_mesh(document, compression);
    DracoMesh result;
    result.triangles.reserve(std::size_t{3} * mesh->num_faces());
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (const draco::PointIndex corner : mesh->face(face)) result.triangles.push_back(corner.value());
    }
    for (const auto& [semantic, id] : compression["attributes"].required().members()) {
        if (semantic.empty() || !attributes[semantic]) continue;
        read_attribute(semantic, [&] {
            result.attributes.try_emplace(semantic, document, attributes[semantic],
                                          expand_attribute(*mesh, id, document.budget), mesh->num_points());
        });
    }
    return result;
}

}  // namespace tondo::gltf
