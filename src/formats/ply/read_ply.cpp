#include "formats/model_images.hpp"
#include "formats/ply/elements.hpp"
#include "formats/read.hpp"
#include "formats/single_mesh.hpp"
#include "formats/vertex_colors.hpp"

namespace tondo {
namespace ply {
namespace {

/// Colours and textures show as they are, on white. Anything else keeps the default material.
void add_materials(const Header& header, const ModelFile& file, std::span<Primitive> primitives, Scene& scene) {
    ModelImages images(file, file.assets(), scene);
    for (Primitive& primitive : primitives) {
        const auto texture = static_cast<std::size_t>(std::exchange(primitive.material, none));
        const bool names_texture = texture < header.texture_files.size() && !primitive.uv_sets.empty();
        const int image = names_texture ? images.find(std::string(header.texture_files[texture])) : none;
        // Beside a texture, a scan's colours are a coarse copy of it, and not a tint.
        if (image != none) primitive.colors = {};
        if (image == none && primitive.colors.empty()) continue;
        primitive.material = static_cast<int>(scene.materials.size());
        scene.materials.push_back(material_for_colors(primitive));
        scene.materials.back().base_color_texture.image = image;
    }
}

Scene read_scene(const ModelFile& file) {
    Scene scene;
    const Header header = read_header(file.text());
    RowReader rows(file.text(), header);
    Contents contents = read_elements(header, rows);
    if (rows.has_more()) scene.warnings.emplace_back("it holds more than its header says; the rest is left out");

    const Vec3d origin = contents.origin;
    std::vector<Primitive> primitives = make_primitives(std::move(contents));
    add_materials(header, file, primitives, scene);
    add_single_mesh(scene, file.stem(), std::move(primitives), origin);
    return scene;
}

}  // namespace
}  // namespace ply

Scene read_ply(const ModelFile& file) { return file.read_with(ply::read_scene); }

}  // namespace tondo
