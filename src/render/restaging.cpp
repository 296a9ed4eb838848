#include "render/restaging.hpp"

#include <algorithm>
#include <numeric>

#include "prepare/material_factors.hpp"
#include "prepare/materials.hpp"
#include "render/option_table.hpp"
#include "render/staging.hpp"
#include "render/timeline.hpp"

namespace tondo {
namespace {

bool is_among(std::string_view word, std::string_view words) { return std::ranges::count(split(words, " "), word) > 0; }

/// An option that is not known here undoes everything.
Upheaval upheaval_of(const OptionEntry& option) {
    const std::string_view group = option.declaration.group;
    if (is_among(option.name, "time shutter subframes sun sun_intensity sun_angle aa shadow_lights"))
        return Upheaval::pose;
    if (is_among(group, "Output Camera Shaders") || group == "Ray tracing" ||
        is_among(option.name, "threads stats ao bloom bloom_threshold blur tonemap exposure outline")) {
        return Upheaval::picture;
    }
    return group == "Light" || option.name == "shadows" ? Upheaval::environment : Upheaval::staging;
}

bool displaces(const Material& material) { return static_cast<bool>(material.displacement_texture); }

/// Whether staging leaves meshes and materials as they are.
bool stages_plainly(const Scene& scene, const Options& options) {
    static const Options defaults;
    const auto restyles = [&](const OptionEntry& option) {
        return (option.declaration.group == "Figures" || option.name == "shading") &&
               option.spell(options) != option.spell(defaults);
    };
    return std::ranges::none_of(scene.materials, displaces) && std::ranges::none_of(option_table(), restyles);
}

/// Adds the meshes whose materials now want tangents along another UV set.
void add_meshes_to_retangent(const Scene& before, const Scene& after, std::vector<int>& meshes) {
    for (int mesh = 0; std::cmp_less(mesh, before.meshes.size()); ++mesh) {
        const auto differs = [&](const Primitive& primitive) {
            return primitive.material < std::ssize(after.materials) &&
                   tangent_uv_set(material_of(before, primitive.material)) !=
                       tangent_uv_set(material_of(after, primitive.material));
        };
        if (std::ranges::any_of(before.meshes[mesh].primitives, differs)) meshes.push_back(mesh);
    }
}

template <class T>
void copy_entries(std::vector<T>& to, const std::vector<T>& from, std::vector<int>& changed) {
    for (std::size_t added = to.size(); added < from.size(); ++added) changed.push_back(static_cast<int>(added));
    std::erase_if(changed, [&](int index) { return index < 0 || index >= std::ssize(from); });
    std::ranges::sort(changed);
    changed.erase(std::ranges::unique(changed).begin(), changed.end());
    to.resize(from.size());
    for (const int index : changed) to[index] = from[index];
}

}  // namespace

Upheaval upheaval_between(const Options& before, const Options& after) {
    // Staging bakes colours from where the vertices are at the start.
    if (!after.color_by.empty() && start_time(before) != start_time(after)) return Upheaval::staging;
    Upheaval greatest = Upheaval::nothing;
    for (const OptionEntry& option : option_table()) {
        if (option.spell(before) != option.spell(after)) greatest = std::max(greatest, upheaval_of(option));
    }
    return greatest;
}

SceneChanges restage(Scene& staged, const Scene& source, SceneChanges changes, const Options& options) {
    // Staging may add images of its own.
    for (std::size_t image = source.images.size(); image < staged.images.size(); ++image)
        changes.images.push_back(static_cast<int>(image));
    staged = stage(source, options);
    changes.meshes.resize(staged.meshes.size());
    std::iota(changes.meshes.begin(), changes.meshes.end(), 0);
    changes.materials = true;
    return changes;
}

SceneChanges follow_changes(Scene& staged, const Scene& source, SceneChanges changes, const Options& options) {
    const bool only_moves = changes.empty() && options.color_by.empty();
    if (!only_moves && (changes.animations || !stages_plainly(source, options) || !stages_plainly(staged, options)))
        return restage(staged, source, std::move(changes), options);

    staged.nodes = source.nodes;
    staged.lights = source.lights;
    staged.keeps_studio_out = source.keeps_studio_out;
    staged.cameras = source.cameras;
    if (only_moves) return changes;

    changes.materials |= !changes.images.empty() || staged.materials.size() != source.materials.size();
    if (changes.materials) {
        add_meshes_to_retangent(staged, source, changes.meshes);
        staged.materials = source.materials;
    }
    copy_entries(staged.meshes, source.meshes, changes.meshes);
    copy_entries(staged.images, source.images, changes.images);
    return changes;
}

}  // namespace tondo
