// FBX and DAE, through Assimp. It runs in a child process, because a damaged file can crash it or take all memory.

#include <assimp/config.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/isolation.hpp"
#include "base/limits.hpp"
#include "formats/assimp/convert.hpp"
#include "formats/assimp/survey.hpp"
#include "formats/read.hpp"
#include "formats/text.hpp"

namespace tondo {
namespace assimp {
namespace {

// The last byte of what the child hands back.
constexpr char imported_mark = 'i';
constexpr char refused_mark = 'r';
constexpr char spent_mark = 's';

template <class T>
T metadata_or(const aiScene& source, const char* key, T fallback) {
    if (source.mMetaData != nullptr) source.mMetaData->Get(key, fallback);
    return fallback;
}

void read_fbx_frame(const aiScene& source, Scene& scene) {
    const int axis = std::clamp(metadata_or<std::int32_t>(source, "UpAxis", 1), 0, 2);
    scene.up = static_cast<Axis>(axis + (metadata_or<std::int32_t>(source, "UpAxisSign", 1) < 0 ? 3 : 0));
    scene.unit = metadata_or(source, "UnitScaleFactor", 1.F) / 100.0;  // centimetres
}

/// What the child does. It ends without freeing anything.
std::string import_packed(std::string_view file, const Survey& survey, const Conversion& conversion) {
    aiPropertyStore* const settings = library().aiCreatePropertyStore();
    for (const char* const name :
         {AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION,
          AI_CONFIG_IMPORT_COLLADA_IGNORE_UNIT_SIZE, AI_CONFIG_IMPORT_NO_SKELETON_MESHES}) {
        library().aiSetImportPropertyInteger(settings, name, 1);
    }
    const aiScene* const source = library().aiImportFileFromMemoryWithProperties(
        file.data(), static_cast<unsigned>(file.size()), 0, conversion.is_fbx ? "fbx" : "dae", settings);
    if (source == nullptr) {
        const std::string_view cause = library().aiGetErrorString();
        if (cause.ends_with("bad_alloc")) throw std::bad_alloc();
        fail("{}", printable(cause));
    }
    Imported imported{.scene = {.up = survey.up, .unit = survey.unit}};
    if (conversion.is_fbx) read_fbx_frame(*source, imported.scene);
    convert_scene(*source, conversion, imported);
    return pack(imported);
}

Imported import_apart(const ModelFile& file, const Survey& survey, bool is_fbx) {
    const std::string_view text = survey.rewritten.empty() ? file.text() : survey.rewritten;
    if (text.size() > INT32_MAX) fail("Assimp cannot read more than 2 GiB");
    library();
    const Conversion conversion{is_fbx, file.options().nesting, survey.origin};
    const auto work = [&]() -> std::string {
        try {
            return import_packed(text, survey, conversion) + imported_mark;
        } catch (const std::bad_alloc&) {
            return {spent_mark};
        } catch (const std::exception& error) {
            return std::string(error.what()) + refused_mark;
        }
    };
    // Far more than a sound file takes, on a busy machine too.
    const double seconds = 30 + 4 * static_cast<double>(text.size()) / limits::mebibyte;
    auto [ending, result] = Isolated(work, {seconds, file.budget().allowed()}).wait();
    if (ending == Isolated::Ending::timed_out) fail("Assimp hung on it: {}", result);
    if (ending == Isolated::Ending::crashed)
        fail("it is damaged or has a cycle of nodes, and crashed Assimp: {}", result);
    if (result.back() == spent_mark) file.budget().fail_as_spent();
    if (result.back() == refused_mark) fail("{}", result.substr(0, result.size() - 1));
    return unpack(result);
}

/// Vertex colours in these formats often hold masks for a game's shaders, so they show only where nothing else would.
/// One grey throughout is what exporters write for no colours.
void keep_meant_colors(Primitive& primitive, const Material& material) {
    const auto is_filler = [&](const Vec4f& color) {
        return color == primitive.colors[0] && color.x == color.y && color.y == color.z;
    };
    if (material.base_color_texture || std::ranges::all_of(primitive.colors, is_filler)) primitive.colors = {};
}

Scene with_materials(const ModelFile& file, Imported imported) {
    Scene scene = std::move(imported.scene);
    ModelImages images(file, file.assets(), scene);
    for (const EmbeddedImage& image : imported.images) {
        images.embed(image.name, SharedBytes::adopt({image.bytes.begin(), image.bytes.end()}));
    }
    for (const ClassicMaterial& material : imported.materials)
        scene.materials.push_back(physical_material(material, images));
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (std::cmp_greater_equal(primitive.material, scene.materials.size())) fail("a mesh has no material");
            keep_meant_colors(primitive, scene.materials[primitive.material]);
        }
    }
    return scene;
}

}  // namespace
}  // namespace assimp

Scene read_fbx(const ModelFile& file) {
    return file.read_with([](const ModelFile& fbx) {
        const assimp::Survey survey = assimp::survey_fbx(fbx.text(), fbx.options().nesting, fbx.budget());
        return assimp::with_materials(fbx, assimp::import_apart(fbx, survey, true));
    });
}

Scene read_dae(const ModelFile& file) {
    return file.read_with([](const ModelFile& dae) {
        const assimp::Survey survey = assimp::survey_dae(dae.text(), dae.options().nesting);
        return assimp::with_materials(dae, assimp::import_apart(dae, survey, false));
    });
}

}  // namespace tondo
