#include "formats/assimp/imported.hpp"

#include <cstring>
#include <tuple>

#include "base/fail.hpp"

namespace tondo::assimp {
namespace {

// The members that an import fills, of each type that is not plain bytes.
auto members_of(MorphTarget& it) { return std::tie(it.positions, it.normals); }
auto members_of(Primitive& it) {
    return std::tie(it.topology, it.indices, it.positions, it.normals, it.colors, it.uv_sets, it.influences,
                    it.morph_targets, it.material);
}
auto members_of(Mesh& it) { return std::tie(it.name, it.primitives); }
auto members_of(Skin& it) { return std::tie(it.joints, it.joint_from_mesh); }
auto members_of(NamedProjection& it) { return std::tie(it.name, it.projection); }
auto members_of(Node& it) {
    return std::tie(it.name, it.parent, it.translation, it.rotation, it.scale, it.matrix, it.mesh, it.skin, it.camera,
                    it.morph_weights);
}
auto members_of(AnimationChannel& it) { return std::tie(it.node, it.property, it.interpolation, it.times, it.values); }
auto members_of(Animation& it) { return std::tie(it.name, it.channels); }
auto members_of(Scene& it) {
    return std::tie(it.nodes, it.meshes, it.skins, it.cameras, it.animations, it.up, it.unit, it.warnings);
}
auto members_of(ClassicMap& it) { return std::tie(it.file, it.texture, it.strength); }
auto members_of(ClassicMaterial& it) { return std::tie(it.name, it.factors, it.maps); }
auto members_of(EmbeddedImage& it) { return std::tie(it.name, it.bytes); }
auto members_of(Imported& it) { return std::tie(it.scene, it.materials, it.images); }

/// Calls `copy(address, size)` for each block of plain bytes in `value`, which either reads or writes it. A list is
/// given the length that `copy` leaves before its entries are visited.
template <class T, class Copy>
void for_each_block(T& value, const Copy& copy) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        copy(&value, sizeof value);
    } else if constexpr (std::ranges::contiguous_range<T>) {
        std::size_t size = value.size();
        copy(&size, sizeof size);
        if constexpr (requires { value.resize(size); }) value.resize(size);
        if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
            if (size > 0) copy(value.data(), size * sizeof value[0]);
        } else {
            for (auto& entry : value) for_each_block(entry, copy);
        }
    } else {
        std::apply([&](auto&... members) { (for_each_block(members, copy), ...); }, members_of(value));
    }
}

}  // namespace

std::string pack(Imported& imported) {
    std::string bytes;
    for_each_block(imported,
                   [&](const void* block, std::size_t size) { bytes.append(static_cast<const char*>(block), size); });
    return bytes;
}

Imported unpack(std::string_view bytes) {
    Imported imported;
    for_each_block(imported, [&](void* block, std::size_t size) {
        if (size > bytes.size()) fail("the import is cut short");
        std::memcpy(block, bytes.data(), size);
        bytes.remove_prefix(size);
    });
    return imported;
}

}  // namespace tondo::assimp
