#include "render/staging.hpp"

#include "prepare/displacement.hpp"
#include "render/mode_check.hpp"
#include "render/restyle.hpp"
#include "render/timeline.hpp"

namespace tondo {
namespace {

void apply_look(Scene& scene, Shading look) {
    const bool is_clay = look == Shading::clay || look == Shading::wireframe;
    if (!is_clay && look != Shading::unlit) return;
    const auto plain = static_cast<int>(scene.materials.size());
    scene.materials.emplace_back();
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives)
            primitive.material = primitive.material == none ? plain : primitive.material;
    }
    for (Material& material : scene.materials) {
        material.workflow = is_clay ? Workflow::clay : Workflow::unlit;
        material.emission = {};
    }
}

}  // namespace

Scene stage(Scene scene, const Options& options) {
    check_mode(options);
    if (!options.animation.empty()) choose_animation(scene, options.animation);
    displace_meshes(scene, options.tessellation);
    restyle(scene, options, start_time(options));
    apply_look(scene, options.shading);
    return scene;
}

}  // namespace tondo
