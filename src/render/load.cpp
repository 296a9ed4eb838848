#include "tondo/load.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "formats/model_file.hpp"
#include "render/cameras.hpp"
#include "render/models.hpp"
#include "render/option_table.hpp"
#include "render/views.hpp"
#include "scene/merge.hpp"
#include "scene/pose.hpp"
#include "tondo/error.hpp"
#include "tondo/settings.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

struct Input {
    fs::path path;
    std::optional<SceneFile> scene_file;  ///< If it is one, and has been read.
};

ModelSource source_of(const fs::path& path, const Options& options) {
    return {path, options.input_format, options.scene, options.variant};
}

/// Centres the scene and scales it to a unit box, by the matrices of its `roots`.
void fit_unit_box(Scene& scene, const std::vector<int>& roots) {
    const Bounds bounds = posed_bounds(scene, pose_scene(scene, std::nullopt));
    if (bounds.empty()) return;
    const Vec3d size = bounds.size();
    const double longest = std::max({size.x, size.y, size.z});
    const double scale = longest > 0 ? 1 / longest : 1;
    const Transform fit = Transform::scaling(scale) * Transform::translation(-bounds.center());
    for (const int root : roots) scene.nodes[root].matrix = fit * scene.nodes[root].matrix;

    // Nodes do not scale these, and the scene should look as it did.
    for (Light& light : scene.lights) {
        light.range *= scale;
        light.radius *= scale;
        light.size = light.size * scale;
        if (light.type != LightType::directional) light.intensity *= scale * scale;
    }
    for (Material& material : scene.materials) {
        material.attenuation_distance *= static_cast<float>(scale);
        material.subsurface_radius = material.subsurface_radius * static_cast<float>(scale);
    }
    for (NamedProjection& camera : scene.cameras) {
        if (auto* const flat = std::get_if<Orthographic>(&camera.projection)) flat->height *= scale;
    }
}

LoadedScene load_inputs(std::span<const Input> inputs, const Options& options, bool use_first_camera) {
    LoadedScene loaded{.scene = {.up = options.world_up}, .options = options};
    Scene& scene = loaded.scene;
    ModelReader reader(options);
    std::vector<int> roots;
    for (const auto& [path, scene_file] : inputs) {
        Scene model = scene_file ? reader.assemble(*scene_file) : reader.read(source_of(path, options));
        if (use_first_camera && loaded.options.camera.empty() && scene_file && !scene_file->scene.cameras.empty()) {
            loaded.options.camera = std::to_string(camera_nodes(scene).size());
        }
        roots.push_back(static_cast<int>(scene.nodes.size()));
        const Transform stand_up = rotation_between(options.input_up.value_or(model.up), options.world_up);
        scene.nodes.push_back({.matrix = stand_up * Transform::scaling(model.unit)});
        merge(scene, std::move(model), roots.back());
    }
    within(inputs.front().path.string(), [&] { reader.check_limits(scene); });
    const auto is_drawn = [&](const Node& node) {
        return node.mesh != none && !scene.meshes[node.mesh].primitives.empty();
    };
    if (std::ranges::none_of(scene.nodes, is_drawn)) {
        scene.warnings.push_back(inputs.front().path.string() + ": the scene has no mesh to draw");
    }
    if (options.strict && !scene.warnings.empty()) fail_strictly(scene.warnings.front());
    if (options.normalize) fit_unit_box(scene, roots);
    for (const int root : roots) loaded.world_from_file.push_back(scene.nodes[root].matrix);
    loaded.files = reader.files();
    loaded.missing_files.assign(reader.missing_files().begin(), reader.missing_files().end());
    return loaded;
}

}  // namespace

Scene load(const fs::path& path, const Options& options) {
    validate(options);
    const Input input{path};
    Scene scene;
    with_threads(options.threads, [&] { scene = load_inputs({&input, 1}, options, false).scene; });
    return scene;
}

struct Loader::State {
    std::vector<Input> inputs;
    Options options;
    std::vector<Camera> views;
    bool size_is_set = false;
    bool camera_is_set = false;

    void configure(std::span<const Setting> settings) {
        tondo::configure(options, settings);
        for (const Setting& setting : settings) {
            size_is_set |= setting.name == "size";
            camera_is_set |= find_option(setting.name).contradicts(find_option("camera"));
        }
    }
};

Loader::Loader(std::vector<fs::path> inputs, std::span<const Setting> settings) : state_(std::make_unique<State>()) {
    if (inputs.empty()) throw UsageError("no input: name a model or a scene file");
    const Options given = options_named(settings, {"input_format"});
    if (std::ranges::count(inputs, "-") > 1) throw UsageError("standard input can be read only once");

    for (fs::path& path : inputs) {
        Input& input = state_->inputs.emplace_back(std::move(path));
        if (format_of(source_of(input.path, given)) != ModelFormat::toml) continue;
        input.scene_file = read_scene_file(input.path);
        state_->configure(input.scene_file->settings);
    }
    state_->configure(settings);
    if (state_->options.model_name.empty()) state_->options.model_name = model_name(state_->inputs[0].path);

    if (!state_->options.views.empty()) {
        Views views = read_views(state_->options, state_->size_is_set ? ViewSize::from_options : ViewSize::from_file);
        state_->views = std::move(views.cameras);
        state_->options.size = views.size;
    }
}

Loader::Loader(Loader&&) noexcept = default;
Loader& Loader::operator=(Loader&&) noexcept = default;
Loader::~Loader() = default;

const Options& Loader::options() const { return state_->options; }
const std::vector<Camera>& Loader::views() const { return state_->views; }

LoadedScene Loader::load() const {
    LoadedScene loaded;
    with_threads(options().threads, [&] { loaded = load_inputs(state_->inputs, options(), !state_->camera_is_set); });
    return loaded;
}

}  // namespace tondo
