#include "tondo/renderer.hpp"

#include "base/parallel.hpp"
#include "image/resample.hpp"
#include "realtime/passes.hpp"
#include "realtime/rasterizer.hpp"
#include "render/cameras.hpp"
#include "render/frame_passes.hpp"
#include "render/metering.hpp"
#include "render/shaders/user_shaders.hpp"
#include "scene/validate.hpp"
#include "tondo/error.hpp"
#include "trace/path_tracer.hpp"

namespace tondo {
namespace {

template <class T>
void shape(Image<T>& image, bool is_wanted, Size size, int channels) {
    image.reshape(is_wanted ? size : Size{}, channels);
}

/// The size, and the camera, of the same view through fewer pixels.
std::pair<Size, Camera> thumbnail_of(Size size, Camera camera) {
    constexpr double longest_side = 128;
    const double scale = std::min(1.0, longest_side / std::max(size.width, size.height));
    if (auto* const lens = std::get_if<Intrinsics>(&camera.projection))
        *lens = {lens->fx * scale, lens->fy * scale, lens->cx * scale, lens->cy * scale};
    return {{static_cast<int>(std::ceil(size.width * scale)), static_cast<int>(std::ceil(size.height * scale))},
            camera};
}

}  // namespace

struct Renderer::State {
    Scene scene;
    Options options;
    Stats stats;
    Moments moments{scene, options};
    PreparedScene prepared{scene, moments, options};
    Rasterizer rasterizer{prepared, options, stats};
    std::optional<PathTracer> tracer;
    std::optional<Ground> ground;
    Image<float> photograph;
    std::optional<float> exposure;
    ProgressMonitor monitor;
    std::unique_ptr<UserShaders> shaders = UserShaders::make(scene, moments.middle(), prepared.bounds(), options);

    State(Scene new_scene, Options new_options) : scene(std::move(new_scene)), options(std::move(new_options)) {
        if (const auto* const path = std::get_if<std::filesystem::path>(&options.background)) {
            photograph = resample_to_cover(read_radiance(*path), options.size);
        }
        if (options.ground && !prepared.bounds().empty()) ground.emplace(prepared, options.world_up);
        stats.counts["draws"] = prepared.draws().size();
        for (const Draw& draw : prepared.draws()) stats.counts["elements"] += draw.geometry->element_count();
    }

    bool wants(Pass pass) const {
        return shaders ? shaders->needs(pass) : std::ranges::count(chosen_passes(options), PassChoice(pass)) > 0;
    }

    Radiance trace(const Camera& camera, const Options& terms, float factor, const ProgressMonitor& watcher) {
        if (!tracer) tracer.emplace(prepared, stats);
        return tracer->render(camera, terms, factor, watcher);
    }

    Finish finish_for(const View& view) const {
        Finish finish{*exposure,
                      options.tonemap,
                      {.is_environment = options.background == BackgroundChoice(BackgroundPreset::env),
                       .photograph = photograph.empty() ? nullptr : &photograph}};
        if (const auto* const color = std::get_if<Color>(&options.background)) finish.backdrop.color = color->rgb;
        if (ground) finish.ground.emplace(*ground, view);
        return finish;
    }

    float choose_exposure(const Camera& camera) {
        if (const auto* const stops = std::get_if<double>(&options.exposure))
            return static_cast<float>(std::exp2(*stops));
        const std::span<const PlacedLight> lights = prepared.lights();
        const bool has_only_own_light =
            prepared.environment().is_dark() && !lights.empty() && std::ranges::all_of(lights, &PlacedLight::is_own);
        if (options.exposure == ExposureChoice(ExposurePreset::unset) && !has_only_own_light) return 1;

        const auto [size, small] = thumbnail_of(options.size, camera);
        if (options.mode != Mode::raster) {
            return meter_exposure(
                trace(small, {.size = size, .spp = 16, .bounces = options.bounces, .adaptive = false, .denoise = false},
                      1, {})
                    .color);
        }
        Frame probe;
        probe.linear.reshape(size, 4);
        rasterizer.draw_color(View(small, size, prepared.bounds()), 1, {}, probe);
        return meter_exposure(probe.linear);
    }

    void render_light(const Camera& camera, const View& view, Frame& frame) {
        if (!exposure) exposure = choose_exposure(camera);
        if (options.mode == Mode::raster) return rasterizer.draw_color(view, options.aa, finish_for(view), frame);

        Radiance radiance = trace(camera, options, *exposure, monitor);
        if (!frame.color.empty() || !frame.linear.empty())
            finish_picture(SceneView(prepared, view, 1), radiance.color, radiance.sky, finish_for(view), frame);
        for (std::size_t pass = 0; pass < options.lpe.size(); ++pass) {
            Image<float>& image = frame.light_paths[options.lpe[pass].name] = std::move(radiance.light_paths[pass]);
            for (std::size_t index = 0; index < image.values.size(); ++index)
                image.values[index] *= index % 4 == 3 ? 1 : *exposure;
        }
    }

    void render(const Camera& camera, Frame& frame, ColorForms forms) {
        const View view(camera, options.size, prepared.bounds());
        shape(frame.luminance, wants(Pass::luminance), view.size, 1);
        shape(frame.chromaticity, wants(Pass::chromaticity), view.size, 3);
        shape(frame.color, wants(Pass::color) && forms.display, view.size, 4);
        shape(frame.linear, (wants(Pass::color) && forms.linear) || wants(Pass::luminance) || wants(Pass::chromaticity),
              view.size, 4);
        frame.light_paths.clear();
        if (!frame.color.empty() || !frame.linear.empty() || !options.lpe.empty()) render_light(camera, view, frame);
        measure_color(frame);

        // They are the same in every mode, and the rasteriser finds them soonest.
        bool wants_geometry = false;
        for_each_geometric_pass(frame, [&](Pass pass, auto& image, int channels) {
            shape(image, wants(pass), view.size, channels);
            wants_geometry |= wants(pass);
        });
        if (wants_geometry) rasterizer.draw_passes(view, frame);
        ++stats.counts["frames"];
    }
};

Renderer::Renderer(Scene scene, Options options) {
    Stats stats;
    {
        const StageTimer timer(stats, "prepare");
        validate(options);
        if (options.mode == Mode::raster && !options.lpe.empty())
            throw UsageError("--lpe needs paths to sort: add --mode path");
        with_threads(options.threads, [&] {
            validate(scene);
            state_ = std::make_unique<State>(std::move(scene), std::move(options));
        });
    }
    state_->stats.milliseconds = stats.milliseconds;
}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

std::vector<Camera> Renderer::cameras() const {
    const PreparedScene& prepared = state_->prepared;
    const auto reach = [&](const Vec3d& direction) {
        const double of_scene = prepared.reach(direction, prepared.bounds().center());
        return state_->ground ? std::max(of_scene, state_->ground->reach(direction, prepared.bounds().center()))
                              : of_scene;
    };
    return choose_cameras(state_->scene, state_->moments, {prepared.bounds(), reach}, state_->options);
}

Frame Renderer::render(const Camera& camera) {
    Frame frame;
    render(camera, frame);
    return frame;
}

void Renderer::render(const Camera& camera, Frame& frame, ColorForms forms) {
    with_threads(state_->options.threads, [&] {
        state_->render(camera, frame, state_->shaders ? state_->shaders->needed_forms() : forms);
        if (!state_->shaders) return;
        const StageTimer timer(state_->stats, "shaders");
        state_->shaders->apply(camera, frame, forms);
    });
}

void Renderer::set_monitor(ProgressMonitor monitor) { state_->monitor = std::move(monitor); }

std::map<std::uint32_t, std::string> Renderer::object_names() const { return state_->prepared.object_names(); }

const Stats& Renderer::stats() const { return state_->stats; }

}  // namespace tondo
