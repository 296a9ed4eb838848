#include "tondo/info.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "formats/texture_limit.hpp"
#include "jobs/json_text.hpp"
#include "render/cameras.hpp"
#include "render/names.hpp"
#include "render/timeline.hpp"
#include "scene/counts.hpp"
#include "scene/pose.hpp"
#include "tondo/text.hpp"

namespace tondo {
namespace {

/// One thing, in both forms.
struct InfoItem {
    std::string json, text;
};

struct InfoList {
    std::string_view key, title;
    std::vector<InfoItem> items;
};

std::vector<std::pair<std::string_view, std::uint64_t>> counts_of(const Scene& scene) {
    const DrawnCounts drawn = drawn_counts(scene);
    const auto lights = std::ranges::count_if(scene.nodes, [](const Node& node) { return node.light != none; });
    return {{"triangles", drawn.triangles}, {"lines", drawn.lines},     {"points", drawn.points},
            {"vertices", drawn.vertices},   {"objects", drawn.objects}, {"meshes", scene.meshes.size()},
            {"skins", scene.skins.size()},  {"lights", lights}};
}

InfoItem item_of(const Vec3d& point) {
    return {json_numbers({point.x, point.y, point.z}),
            formatted("{:.9g}, {:.9g}, {:.9g}", point.x + 0.0, point.y + 0.0, point.z + 0.0)};
}

std::string quoted_name(const std::string& name) { return '"' + inert(name) + '"'; }

InfoItem item_of(const Material& material) {
    std::vector<std::string> textures;
    for_each_texture(material, [&](const Texture& texture) {
        if (texture) textures.push_back(std::to_string(texture.image));
    });
    const auto [red, green, blue, alpha] = material.base_color;
    const auto shortest = [](float value) { return formatted("{}", value); };
    JsonObject json;
    json.add("name", material.name)
        .add_json("base_color", json_list({shortest(red), shortest(green), shortest(blue), shortest(alpha)}))
        .add_json("metallic", shortest(material.metallic))
        .add_json("roughness", shortest(material.roughness))
        .add("alpha_mode", name_of(material.alpha_mode))
        .add_json("double_sided", material.double_sided ? "true" : "false")
        .add_json("textures", json_list(textures));
    return {json.text(),
            formatted("{}: colour {:.3g}, {:.3g}, {:.3g}; metallic {:.3g}; roughness {:.3g}; {}{}",
                      quoted_name(material.name), red, green, blue, material.metallic, material.roughness,
                      name_of(material.alpha_mode), textures.empty() ? "" : "; textures " + json_list(textures))};
}

InfoItem item_of(const TextureImage& image) {
    const auto [width, height] = size_of(image);
    return {JsonObject().add("name", image.name).add("width", width).add("height", height).text(),
            formatted("{}x{} {}", width, height, inert(image.name))};
}

InfoItem item_of(const Animation& animation) {
    const double seconds = duration_of(animation);
    return {JsonObject()
                .add("name", animation.name)
                .add("seconds", seconds)
                .add("channels", animation.channels.size())
                .text(),
            formatted("{}: {:.4g} s, {} channels", quoted_name(animation.name), seconds, animation.channels.size())};
}

InfoItem item_of(const std::string& text) { return {json_string(text), inert(text)}; }

InfoItem camera_item(const NamedProjection& camera, const std::string& node_name, const Transform& place) {
    const std::string& name = camera.name.empty() ? node_name : camera.name;
    const InfoItem eye = item_of(place.origin);
    const InfoItem direction = item_of(normalize(-place.z));
    JsonObject json;
    json.add("name", name).add_json("eye", eye.json).add_json("direction", direction.json);
    std::string text = formatted("{}: at {}; looks along {}", quoted_name(name), eye.text, direction.text);
    if (const auto* const lens = std::get_if<Perspective>(&camera.projection)) {
        json.add("fov", lens->fov);
        text += formatted("; fov {:.4g}", lens->fov);
    } else if (const auto* const flat = std::get_if<Orthographic>(&camera.projection)) {
        json.add("ortho", flat->height);
        text += formatted("; ortho {:.4g}", flat->height);
    }
    return {json.text(), text};
}

std::vector<InfoList> lists_of(const LoadedScene& loaded, const Pose& pose) {
    const auto items_of = [](const auto& things) {
        std::vector<InfoItem> items;
        for (const auto& thing : things) items.push_back(item_of(thing));
        return items;
    };
    const Scene& scene = loaded.scene;
    std::vector<InfoItem> cameras;
    for (const int index : camera_nodes(scene)) {
        const Node& node = scene.nodes[index];
        cameras.push_back(camera_item(scene.cameras[node.camera], node.name, pose.world_from_node[index]));
    }
    return {{"materials", "materials", items_of(scene.materials)},
            {"textures", "textures", items_of(scene.images)},
            {"animations", "animations", items_of(scene.animations)},
            {"cameras", "cameras", cameras},
            {"missing_files", "missing files", items_of(loaded.missing_files)},
            {"warnings", "warnings", items_of(scene.warnings)}};
}

}  // namespace

std::string describe(const LoadedScene& loaded, InfoForm form) {
    std::string text;
    const auto add_line = [&](std::string_view title, const auto& value) {
        text += formatted("{:<14} {}\n", title, value);
    };
    JsonObject counts;
    for (const auto& [name, count] : counts_of(loaded.scene)) {
        counts.add(name, count);
        add_line(name, count);
    }
    JsonObject json;
    json.add_json("counts", counts.text());

    const Pose pose = pose_scene(loaded.scene, loaded.options.time);
    if (const Bounds bounds = posed_bounds(loaded.scene, pose); bounds.empty()) {
        json.add_json("bounds", "null");
    } else {
        JsonObject box;
        for (const auto& [name, point] :
             {std::pair("min", bounds.low), {"max", bounds.high}, {"size", bounds.size()}}) {
            box.add_json(name, item_of(point).json);
            add_line(formatted("bounds {}", name), item_of(point).text);
        }
        json.add_json("bounds", box.text());
    }
    json.add_json("world_from_file", json_matrix(loaded.world_from_file.front()));

    for (const auto& [key, title, items] : lists_of(loaded, pose)) {
        std::vector<std::string> entries;
        add_line(title, items.size());
        for (const InfoItem& item : items) {
            text += formatted("  {} {}\n", entries.size(), item.text);
            entries.push_back(item.json);
        }
        json.add_json(key, json_list(entries));
    }
    return form == InfoForm::json ? json.lines() : text;
}

}  // namespace tondo
