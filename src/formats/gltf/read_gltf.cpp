#include <algorithm>
#include <array>

#include "formats/gltf/animations.hpp"
#include "formats/gltf/buffers.hpp"
#include "formats/gltf/container.hpp"
#include "formats/gltf/images.hpp"
#include "formats/gltf/materials.hpp"
#include "formats/gltf/meshes.hpp"
#include "formats/gltf/nodes.hpp"
#include "formats/read.hpp"

namespace tondo {
namespace gltf {
namespace {

constexpr auto supported_extensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
});

bool is_supported(std::string_view extension) {
    return std::ranges::find(supported_extensions, extension) != supported_extensions.end();
}

/// Whether a picture that ignores the extension differs from the one intended.
bool changes_the_look(std::string_view extension) {
    constexpr auto prefixes =
        std::to_array<std::string_view>({"ADOBE_materials_", "EXT_lights_", "EXT_materials_", "KHR_animation_pointer",
                                         "KHR_gaussian_splatting", "KHR_materials_", "KHR_node_visibility"});
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return extension.starts_with(prefix); });
}

void check_version(Json root) {
    const Json asset = root["asset"];
    if (!asset) fail("not glTF 2: the JSON has no \"asset\"");
    const std::string_view version = asset["version"].text();
    if (version != "2" && !version.starts_with("2.")) {
        fail("this is glTF {}; only glTF 2 is supported", printable(version));
    }
    if (const Json needed = asset["minVersion"]; needed && needed.text() != "2.0") {
        needed.fail("the file needs glTF {}; only 2.0 is supported", printable(needed.text()));
    }
}

void check_extensions(Json root, Scene& scene) {
    std::string lacking;
    for (const Json extension : root["extensionsRequired"].elements()) {
        if (!is_supported(extension.text())) lacking += (lacking.empty() ? "" : ", ") + printable(extension.text());
    }
    if (!lacking.empty()) fail("it requires extensions that are not supported: {}", lacking);

    for (const Json extension : root["extensionsUsed"].elements()) {
        if (is_supported(extension.text()) || !changes_the_look(extension.text())) continue;
        scene.warnings.push_back(printable(extension.text()) + " is not supported, and the model is drawn without it");
    }
}

bool uses_material(const Scene& scene, std::size_t material) {
    return std::ranges::any_of(scene.meshes, [&](const Mesh& mesh) {
        return std::ranges::count(mesh.primitives, static_cast<int>(material), &Primitive::material) > 0;
    });
}

Scene read_document(const ModelFile& file, const GltfChoices& choices) {
    Scene scene;
    const Container container = open_container(file.bytes());
    const JsonDocument json(container.json, file.options().nesting);
    check_version(json.root());
    check_extensions(json.root(), scene);

    Document document(json.root(), file.budget());
    AssetFolder& assets = file.assets();
    const std::vector<SharedBytes> buffers = read_buffers(document, container.binary, assets);
    document.view_data = read_buffer_views(document, buffers);

    scene.nodes = read_nodes(document, choices.scene);
    scene.meshes = read_meshes(document, scene.nodes,
                               choices.variant.empty() ? none : document.variants.choose("variant", choices.variant));
    for (const Json material : document.materials) scene.materials.push_back(read_material(document, material));
    if (uses_material(scene, scene.materials.size())) scene.materials.push_back(default_material());
    read_images(document, assets, file.name(), scene);
    for (const Json skin : document.skins) scene.skins.push_back(read_skin(document, skin));
    for (const Json camera : document.cameras) scene.cameras.push_back(read_camera(camera));
    for (const Json light : document.lights) scene.lights.push_back(read_light(light));
    scene.animations = read_animations(document, scene);
    return scene;
}

}  // namespace
}  // namespace gltf

Scene read_gltf(const ModelFile& file, const GltfChoices& choices) {
    return file.read_with([&](const ModelFile& model) { return gltf::read_document(model, choices); },
                          Winding::trusted);
}

}  // namespace tondo
