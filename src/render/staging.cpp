#include "render/staging.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "prepare/displacement.hpp"
#include "prepare/modes.hpp"
#include "render/names.hpp"
#include "render/restyle.hpp"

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

void check_vector_mode(const Options& options) {
    const auto refuse = [](bool is_given, std::string_view what) {
        if (is_given) fail<UsageError>("{} works on pixels, which the vector mode does not have", what);
    };
    refuse(options.bloom > 0, "--bloom");
    refuse(options.blur.has_value(), "--blur");
    refuse(options.shutter > 0, "--shutter");
    refuse(options.palette.has_value(), "--palette");
    refuse(options.shading == Shading::wireframe, "--shading wireframe");
    refuse(!options.vertex.empty() || !options.geometry.empty() || !options.fragment.empty() || !options.post.empty(),
           "a shader");
}

}  // namespace

void check_mode(const Options& options) {
    if (options.mode == Mode::vector) check_vector_mode(options);
    if (!traces_from_eye(options.mode) && !options.lpe.empty())
        throw UsageError("--lpe needs paths to sort: add --mode path");
    if (!traces_from_eye(options.mode) && options.aperture > 0)
        throw UsageError("--aperture needs rays through a lens: add --mode path");
    if (options.mode == Mode::radiosity && options.shutter > 0)
        throw UsageError("--shutter needs --mode raster or path: radiosity solves one moment");
    if (options.device == Device::cuda) {
        if (options.mode != Mode::path)
            fail<UsageError>("--device cuda runs only --mode path, not {}", name_of(options.mode));
        if (!options.vertex.empty() || !options.geometry.empty() || !options.fragment.empty())
            throw UsageError("--device cuda cannot run the GLSL of --vertex, --geometry or --fragment");
    }
    const Shading look = options.shading;
    if (traces_light(options.mode) && look != Shading::pbr && look != Shading::unlit && look != Shading::clay) {
        fail<UsageError>("--shading {} needs --mode raster", name_of(look));
    }
}

void choose_animation(Scene& scene, const std::string& choice) {
    std::vector<Animation>& animations = scene.animations;
    if (animations.empty()) fail<UsageError>("--animation {}: the scene has no animation", choice);
    if (std::ranges::count(animations, choice, &Animation::name) > 0) {
        std::erase_if(animations, [&](const Animation& animation) { return animation.name != choice; });
        return;
    }
    std::vector<std::string_view> names;
    for (std::size_t index = 0; index < animations.size(); ++index) {
        if (choice == std::to_string(index)) return animations.assign(1, Animation(animations[index]));
        if (!animations[index].name.empty()) names.emplace_back(animations[index].name);
    }
    if (!names.empty()) fail<UsageError>("--animation: {}", unknown_word("animation", choice, names));
    fail<UsageError>("--animation {}: the scene's animations are numbered 0 to {}", choice, animations.size() - 1);
}

Scene stage(Scene scene, const Options& options) {
    check_mode(options);
    if (!options.animation.empty()) choose_animation(scene, options.animation);
    displace_meshes(scene, options.tessellation);
    restyle(scene, options, start_time(options));
    apply_look(scene, options.shading);
    return scene;
}

std::optional<double> start_time(const Options& options) {
    return !options.time && (options.shutter > 0 || !options.animation.empty()) ? 0 : options.time;
}

double duration_of(const Animation& animation) {
    double duration = 0;
    for (const AnimationChannel& channel : animation.channels) {
        if (!channel.times.empty()) duration = std::max<double>(duration, channel.times.back());
    }
    return duration;
}

double duration_of(const Scene& scene) {
    double duration = 0;
    for (const Animation& animation : scene.animations) duration = std::max(duration, duration_of(animation));
    return duration;
}

}  // namespace tondo
