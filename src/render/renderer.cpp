#include "tondo/renderer.hpp"

#include "base/parallel.hpp"
#include "image/resample.hpp"
#include "realtime/passes.hpp"
#include "realtime/rasterizer.hpp"
#include "render/cameras.hpp"
#include "render/metering.hpp"
#include "scene/validate.hpp"

namespace tondo {
namespace {

template <class T>
void shape(Image<T>& image, bool is_wanted, Size size, int channels) {
    image.reshape(is_wanted ? size : Size{}, channels);
}

/// The same view through fewer pixels.
View thumbnail_of(const View& view) {
    constexpr double longest_side = 128;
    const double scale = std::min(1.0, longest_side / std::max(view.size.width, view.size.height));
    View small = view;
    small.size = {static_cast<int>(std::ceil(view.size.width * scale)),
                  static_cast<int>(std::ceil(view.size.height * scale))};
    small.projection = Transform{.x = {scale, 0, 0}, .y = {0, scale, 0}} * view.projection;
    return small;
}

}  // namespace

struct Renderer::State {
    Scene scene;
    Options options;
    Stats stats;
    Pose pose;
    PreparedScene prepared;
    Rasterizer rasterizer;
    Image<float> photograph;
    std::optional<float> exposure;

    State(Scene new_scene, Options new_options)
        : scene(std::move(new_scene)),
          options(std::move(new_options)),
          pose(pose_scene(scene, options.time)),
          prepared(scene, pose, options),
          rasterizer(prepared, options, stats) {
        if (const auto* const path = std::get_if<std::filesystem::path>(&options.background)) {
            photograph = resample_to_cover(read_radiance(*path), options.size);
        }
        stats.counts["draws"] = prepared.draws().size();
        for (const Draw& draw : prepared.draws()) stats.counts["elements"] += draw.geometry->element_count();
    }

    bool wants(Pass pass) const { return std::ranges::find(options.pass, pass) != options.pass.end(); }

    Backdrop backdrop() const {
        Backdrop backdrop{.is_environment = options.background == BackgroundChoice(BackgroundPreset::env),
                          .photograph = photograph.empty() ? nullptr : &photograph};
        if (const auto* const color = std::get_if<Color>(&options.background)) backdrop.color = color->rgb;
        return backdrop;
    }

    float choose_exposure(const View& view) {
        if (const auto* const stops = std::get_if<double>(&options.exposure))
            return static_cast<float>(std::exp2(*stops));
        const std::span<const PlacedLight> lights = prepared.lights();
        const bool has_only_own_light =
            prepared.environment().is_dark() && !lights.empty() && std::ranges::all_of(lights, &PlacedLight::is_own);
        if (options.exposure == ExposureChoice(ExposurePreset::unset) && !has_only_own_light) return 1;

        const View small = thumbnail_of(view);
        Frame probe;
        probe.linear.reshape(small.size, 4);
        rasterizer.draw_color(small, 1, {}, probe);
        return meter_exposure(probe.linear);
    }

    void render(const Camera& camera, Frame& frame, ColorForms forms) {
        const View view(camera, options.size, prepared.bounds());
        shape(frame.color, wants(Pass::color) && forms.display, view.size, 4);
        shape(frame.linear, wants(Pass::color) && forms.linear, view.size, 4);
        if (!frame.color.empty() || !frame.linear.empty()) {
            if (!exposure) exposure = choose_exposure(view);
            rasterizer.draw_color(view, options.aa, {*exposure, options.tonemap, backdrop()}, frame);
        }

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
    const auto reach = [&](const Vec3d& direction) { return prepared.reach(direction, prepared.bounds().center()); };
    return choose_cameras(state_->scene, state_->pose, {prepared.bounds(), reach}, state_->options);
}

Frame Renderer::render(const Camera& camera) {
    Frame frame;
    render(camera, frame);
    return frame;
}

void Renderer::render(const Camera& camera, Frame& frame, ColorForms forms) {
    with_threads(state_->options.threads, [&] { state_->render(camera, frame, forms); });
}

std::map<std::uint32_t, std::string> Renderer::object_names() const { return state_->prepared.object_names(); }

const Stats& Renderer::stats() const { return state_->stats; }

}  // namespace tondo
