#include "formats/any_format.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "formats/assimp/survey.hpp"
#include "formats/text.hpp"
#include "formats/text_scanner.hpp"

namespace tondo {
namespace {

/// Those that keep most of a model come first, for archives that hold it in several.
constexpr auto archived_formats = std::to_array<std::pair<std::string_view, ModelFormat>>({
    {"glb", ModelFormat::gltf},
    {"gltf", ModelFormat::gltf},
    {"fbx", ModelFormat::fbx},
    {"dae", ModelFormat::dae},
    {"obj", ModelFormat::obj},
    {"3mf", ModelFormat::three_mf},
    {"ply", ModelFormat::ply},
    {"stl", ModelFormat::stl},
    {"off", ModelFormat::off},
});

struct ArchivedModel {
    std::size_t rank;
    std::ptrdiff_t depth;
    std::string name;
    std::size_t entry;
    auto operator<=>(const ArchivedModel&) const = default;
};

std::vector<ArchivedModel> models_in(const ZipArchive& archive) {
    std::vector<ArchivedModel> models;
    for (std::size_t entry = 0; entry < archive.names().size(); ++entry) {
        const std::string& name = archive.names()[entry];
        if (std::filesystem::path(name).filename().native().starts_with("._")) continue;  // what macOS adds
        for (std::size_t rank = 0; rank < archived_formats.size(); ++rank) {
            if (extension_of(name) == archived_formats[rank].first)
                models.push_back({rank, std::ranges::count(name, '/'), name, entry});
        }
    }
    std::ranges::sort(models);
    return models;
}

ReadModel read_archived(const ModelFile& file, GltfChoices choices) {
    const auto archive = within(file.name(), [&] { return std::make_shared<const ZipArchive>(file.bytes()); });
    if (std::ranges::count(archive->names(), "_rels/.rels") > 0) return {read_3mf(file)};
    const std::vector<ArchivedModel> models = models_in(*archive);
    if (models.empty()) fail("{}: the archive holds no glTF, FBX, DAE, OBJ, 3MF, PLY, STL or OFF file", file.name());
    const auto named = std::ranges::find(models, choices.scene, &ArchivedModel::name);
    const ArchivedModel& chosen = named == models.end() ? models.front() : *named;
    if (named != models.end()) choices.scene.clear();
    const ModelFormat format = archived_formats[chosen.rank].second;
    if (!choices.scene.empty() && format != ModelFormat::gltf) {
        fail("{}: the archive holds no model {}", file.name(), excerpt(choices.scene));
    }

    ReadModel model = read_model(ModelFile(file, archive, chosen.entry), format, choices);
    const auto stem = [](const ArchivedModel& other) { return std::filesystem::path(other.name).stem(); };
    const auto other = std::ranges::find_if(models, [&](const ArchivedModel& it) {
        return stem(it) != stem(chosen) || (it.rank == chosen.rank && it.entry != chosen.entry);
    });
    if (named == models.end() && other != models.end()) {
        model.scene.warnings.push_back(
            formatted("{}: of its {} models {} is drawn; --scene chooses another, such as {}", file.name(),
                      models.size(), excerpt(chosen.name), excerpt(other->name)));
    }
    return model;
}

std::optional<ModelFormat> recognize_by_first_word(std::string_view start) {
    TextScanner text(start);
    while (!text.at_end() && text.peek() == '#') text.skip_line();
    const std::string_view word = text.word();
    if (word.starts_with('{')) return ModelFormat::gltf;
    if (word.starts_with('<') && start.find("<COLLADA") != std::string_view::npos) return ModelFormat::dae;
    if (equal_ignoring_case(word, "ply")) return ModelFormat::ply;
    if (equal_ignoring_case(word, "solid")) return ModelFormat::stl;
    if (word.substr(0, 8).find("OFF") != std::string_view::npos) return ModelFormat::off;
    if (start.find("FBXHeaderExtension:") != std::string_view::npos) return ModelFormat::fbx;
    constexpr auto obj_keywords = std::to_array<std::string_view>({"v", "vt", "vn", "o", "g", "s", "mtllib", "usemtl"});
    return std::ranges::count(obj_keywords, word) > 0 ? std::optional(ModelFormat::obj) : std::nullopt;
}

}  // namespace

std::optional<ModelFormat> recognize_format(const ModelFile& file) {
    const std::string_view start = file.text().substr(0, 1 << 16);
    if (is_whole_binary_stl(file.bytes().bytes)) return ModelFormat::stl;
    if (start.starts_with("glTF")) return ModelFormat::gltf;
    if (start.starts_with("PK\x03\x04")) return ModelFormat::zip;
    if (start.starts_with(assimp::binary_fbx_signature)) return ModelFormat::fbx;
    return recognize_by_first_word(start);
}

ReadModel read_model(const ModelFile& file, ModelFormat format, const GltfChoices& choices) {
    const auto with_missing = [&](Scene scene) { return ReadModel{std::move(scene), file.assets().missing()}; };
    switch (format) {
        case ModelFormat::gltf:
            return with_missing(read_gltf(file, choices));
        case ModelFormat::obj:
            return with_missing(read_obj(file));
        case ModelFormat::ply:
            return with_missing(read_ply(file));
        case ModelFormat::stl:
            return with_missing(read_stl(file));
        case ModelFormat::off:
            return with_missing(read_off(file));
        case ModelFormat::fbx:
            return with_missing(read_fbx(file));
        case ModelFormat::dae:
            return with_missing(read_dae(file));
        case ModelFormat::three_mf:
            return with_missing(read_3mf(file));
        default:
            return read_archived(file, choices);
    }
}

}  // namespace tondo
