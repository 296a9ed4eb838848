// Wavefront OBJ: polygons, lines and points, with the materials of its MTL files.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "formats/local_positions.hpp"
#include "formats/obj/mtl.hpp"
#include "formats/obj/parts.hpp"
#include "formats/read.hpp"
#include "formats/single_mesh.hpp"
#include "formats/text.hpp"
#include "formats/text_scanner.hpp"
#include "formats/vertex_colors.hpp"

namespace tondo {
namespace obj {
namespace {

struct PartKey {
    std::string_view object, material;
    Topology topology = Topology::triangles;
    auto operator<=>(const PartKey&) const = default;
};

/// The cells of a file by object, material and topology, in the order that those first appear.
struct Grouping {
    std::vector<PartKey> keys;
    std::vector<Part> parts;
    std::vector<std::string_view> libraries;
    bool has_free_forms = false;
};

/// Groups are the objects of a file that names none.
Change::Kind object_kind(const Statements& file) {
    const bool has_objects = std::ranges::any_of(file.sections, [](const Section& section) {
        return std::ranges::count(section.changes, Change::Kind::object, &Change::kind) > 0;
    });
    return has_objects ? Change::Kind::object : Change::Kind::group;
}

std::uint32_t smoothing_group_of(std::string_view text) {
    constexpr std::int64_t groups = 1 << 30;
    return static_cast<std::uint32_t>(TextScanner(text).leading_integer().value_or(text == "on" ? 1 : 0) &
                                      (groups - 1));
}

Topology topology_of(std::string_view keyword) {
    return keyword == "f" ? Topology::triangles : keyword == "l" ? Topology::lines : Topology::points;
}

Grouping group_cells(const Statements& file) {
    Grouping grouping;
    const Change::Kind starts_object = object_kind(file);
    std::map<PartKey, std::size_t> part_of;
    PartKey key;
    std::uint32_t smoothing_group = 0;
    for (const Section& section : file.sections) {
        Change last{};
        const auto end_run = [&](const Change& next) {
            if (next.cell > last.cell) {
                const auto [entry, is_new] = part_of.try_emplace(key, grouping.parts.size());
                if (is_new) {
                    grouping.keys.push_back(key);
                    grouping.parts.push_back({key.topology});
                }
                grouping.parts[entry->second].runs.push_back(
                    {&section, last.cell, next.cell, last.corner, smoothing_group});
            }
            last = next;
        };
        for (const Change& change : section.changes) {
            end_run(change);
            if (change.kind == starts_object) key.object = change.text;
            if (change.kind == Change::Kind::material) key.material = change.text;
            if (change.kind == Change::Kind::library) grouping.libraries.push_back(change.text);
            if (change.kind == Change::Kind::smoothing) smoothing_group = smoothing_group_of(change.text);
            if (change.kind == Change::Kind::topology) key.topology = topology_of(change.text);
            grouping.has_free_forms |= change.kind == Change::Kind::free_form;
        }
        end_run({.cell = section.sizes.size()});
    }
    return grouping;
}

/// A statement lists files with spaces between, but exporters also write one name that holds spaces.
std::vector<std::string> library_names(std::string_view statement, const AssetFolder& folder) {
    const std::string whole(unquoted(statement));
    if (folder.find(whole)) return {whole};
    std::vector<std::string> names;
    for (TextScanner words(statement); !words.at_end();) names.emplace_back(words.word());
    const auto is_library = [](const std::string& name) { return extension_of(name) == "mtl"; };
    return std::ranges::all_of(names, is_library) ? names : std::vector{whole};
}

class MaterialMaker {
public:
    MaterialMaker(const ModelFile& file, std::span<const std::string_view> statements, Scene& scene)
        : scene_(scene), images_(file, file.assets(), scene) {
        std::set<std::string> seen;
        for (const std::string_view statement : std::set(statements.begin(), statements.end())) {
            for (const std::string& name : library_names(statement, file.assets())) {
                if (seen.insert(name).second) read_library(file, name);
            }
        }
        // Models get renamed together with their library, and some never name it.
        const std::string namesake = file.stem() + ".mtl";
        if (defined_.empty() && file.assets().find(namesake)) read_library(file, namesake);
        is_complete_ &= !statements.empty();
    }

    /// The index into the scene's materials.
    int material_for(std::string_view name, const Primitive& primitive) {
        const bool has_uvs = !primitive.uv_sets.empty();
        const Material for_colors = material_for_colors(primitive);
        const auto [entry, is_new] =
            made_.try_emplace({name, has_uvs, primitive.colors.empty(), for_colors.alpha_mode}, none);
        if (!is_new) return entry->second;

        Material material = primitive.colors.empty() ? Material() : for_colors;
        if (const auto found = defined_.find(name); found != defined_.end()) {
            ClassicMaterial classic = found->second;
            if (!has_uvs && !classic.map(MapRole::emission).file.empty()) classic.factors.emission = {};
            if (!has_uvs) classic.maps = {};
            material = physical_material(classic, images_);
            if (!primitive.colors.empty() && !material.base_color_texture) {
                material.base_color = {1, 1, 1, material.base_color.w};
                material.alpha_mode = std::max(material.alpha_mode, for_colors.alpha_mode);
            }
        } else if (is_complete_ && !name.empty() && name != "(null)" && name != "None" && name != "default") {
            scene_.warnings.push_back(formatted("material {} is in none of its libraries", excerpt(name)));
        }
        material.name = name;
        scene_.materials.push_back(std::move(material));
        return entry->second = static_cast<int>(scene_.materials.size() - 1);
    }

private:
    void read_library(const ModelFile& file, const std::string& name) {
        try {
            MaterialsByName materials;
            read_mtl(as_text(as_utf8(file.assets().read(name)).bytes), materials);
            for (auto& [key, material] : materials) {
                for (ClassicMap& map : material.maps) map.file = beside(name, map.file, file.assets());
            }
            defined_.merge(materials);
        } catch (const Error& error) {
            scene_.warnings.push_back(formatted("material library {} is left out: {}", excerpt(name), error.what()));
            is_complete_ = false;
        }
    }

    /// A library in another folder names its maps from there.
    static std::string beside(const std::string& library, const std::string& map, const AssetFolder& folder) {
        const std::size_t slash = library.find_last_of("/\\");
        if (map.empty() || slash == std::string::npos) return map;
        const std::string joined = library.substr(0, slash + 1) + map;
        return folder.find(joined) ? joined : map;
    }

    Scene& scene_;
    ModelImages images_;
    MaterialsByName defined_;
    bool is_complete_ = true;
    std::map<std::tuple<std::string_view, bool, bool, AlphaMode>, int> made_;
};

/// A file with vertices and nothing that joins them is a point cloud.
Primitive point_cloud(Statements& file, std::vector<Vec3f> positions) {
    Primitive cloud{.topology = Topology::points, .indices = consecutive_indices(positions.size())};
    if (file.normals.size() == positions.size()) cloud.normals = std::move(file.normals);
    cloud.positions = std::move(positions);
    cloud.colors = std::move(file.colors);
    return cloud;
}

Scene read_scene(const ModelFile& model) {
    const std::string_view text = model.text();
    if (text.empty()) fail("the file is empty");
    Statements file = read_statements(text);
    if (file.positions.empty() && text.substr(0, text.size() - 1).find('\0') != std::string_view::npos) {
        fail("not OBJ: it is not text");
    }
    LocalPositions local = localize(file.positions);
    file.positions = {};
    decode_display_colors(file.colors);
    Grouping grouping = group_cells(file);
    std::vector<Primitive> primitives = make_primitives(file, local.positions, grouping.parts);
    if (primitives.empty() && !grouping.has_free_forms) {
        primitives.push_back(point_cloud(file, std::move(local.positions)));
        grouping.keys.emplace_back();
    }

    Scene scene;
    if (grouping.has_free_forms) scene.warnings.emplace_back("its free-form curves and surfaces are left out");
    MaterialMaker materials(model, grouping.libraries, scene);
    std::map<std::string_view, std::size_t> mesh_of;
    const auto is_unpainted = [grey = Material().base_color](const Vec4f& color) { return color == grey; };
    for (std::size_t part = 0; part < primitives.size(); ++part) {
        Primitive& primitive = primitives[part];
        if (primitive.indices.empty()) continue;
        const PartKey& key = grouping.keys[part];
        if (std::ranges::all_of(primitive.colors, is_unpainted)) primitive.colors = {};
        primitive.material = materials.material_for(key.material, primitive);
        // Beside a texture, a scan's colours are a coarse copy of it, and not a tint.
        if (scene.materials[primitive.material].base_color_texture) primitive.colors = {};
        const auto [entry, is_new] = mesh_of.try_emplace(key.object, scene.meshes.size());
        if (is_new)
            add_single_mesh(scene, key.object.empty() ? model.stem() : std::string(key.object), {}, local.origin);
        scene.meshes[entry->second].primitives.push_back(std::move(primitive));
    }
    return scene;
}

}  // namespace
}  // namespace obj

Scene read_obj(const ModelFile& file) { return file.read_with(obj::read_scene); }

}  // namespace tondo
