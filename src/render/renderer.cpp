#include "tondo/renderer.hpp"

#include "base/parallel.hpp"
#include "base/spare_memory.hpp"
#include "realtime/passes.hpp"
#include "render/frame_passes.hpp"
#include "render/mode_check.hpp"
#include "render/painter.hpp"
#include "render/palettes.hpp"
#include "render/restaging.hpp"
#include "render/shaders/user_shaders.hpp"
#include "render/staging.hpp"
#include "render/swept_extent.hpp"
#include "render/timeline.hpp"
#include "scene/finite.hpp"
#include "scene/validate.hpp"
#include "tondo/error.hpp"

namespace tondo {

struct Renderer::State {
    Options options;
    Scene scene;
    Stats stats;
    Painter painter{scene, options, stats};
    std::unique_ptr<UserShaders> shaders = make_shaders();
    ProgressMonitor monitor;

    State(Scene new_scene, Options new_options)
        : options(std::move(new_options)), scene(stage(std::move(new_scene), options)) {}

    std::unique_ptr<UserShaders> make_shaders() const {
        Options now = options;
        now.time = painter.time();
        return UserShaders::make(scene, painter.moments().middle(), painter.prepared().bounds(), now);
    }

    void update(const Scene& source, const SceneChanges& changes) {
        validate(source, changes);
        shaders.reset();
        painter.update(follow_changes(scene, source, changes, options));
        shaders = make_shaders();
    }

    void set_options(const Scene& source, Options new_options) {
        validate(new_options);
        check_mode(new_options);
        const Upheaval upheaval = upheaval_between(options, new_options);
        if (upheaval == Upheaval::nothing) return;
        shaders.reset();
        const Options before = std::exchange(options, std::move(new_options));
        painter.reconfigure(before, upheaval >= Upheaval::environment);
        if (upheaval >= Upheaval::pose)
            painter.update(upheaval == Upheaval::staging ? restage(scene, source, {}, options) : SceneChanges());
        shaders = make_shaders();
    }

    /// Gives the images that are to be filled their size, and empties the others.
    void shape(Frame& frame, ColorForms forms) const {
        const std::vector<PassChoice> chosen = chosen_passes(options);
        const auto wants = [&](Pass pass) {
            return shaders ? shaders->needs(pass) : std::ranges::count(chosen, PassChoice(pass)) > 0;
        };
        const auto reshape = [&](auto& image, bool is_wanted, int channels) {
            image.reshape(is_wanted ? options.size : Size{}, channels);
        };
        reshape(frame.luminance, wants(Pass::luminance), 1);
        reshape(frame.chromaticity, wants(Pass::chromaticity), 3);
        reshape(frame.bright, wants(Pass::bright), 4);
        reshape(frame.color, wants(Pass::color) && forms.display, 4);
        reshape(frame.linear,
                (wants(Pass::color) && forms.linear) || wants(Pass::luminance) || wants(Pass::chromaticity), 4);
        for_each_geometric_pass(frame,
                                [&](Pass pass, auto& image, int channels) { reshape(image, wants(pass), channels); });
    }

    void render(const Camera& camera, Frame& frame, ColorForms forms) {
        if (stats.counts["frames"] > 0) keep_spare_memory();
        shape(frame, shaders ? shaders->needed_forms() : forms);
        painter.paint(camera, frame, monitor);
        frame.mesh = forms.mesh && options.mode == Mode::radiosity ? painter.solution(camera, monitor) : Primitive();
        const bool wants_figure =
            options.mode == Mode::vector && std::ranges::count(options.pass, PassChoice(Pass::color)) > 0;
        frame.svg = wants_figure ? painter.figure(camera) : std::string();
        measure_color(frame);
        ++stats.counts["frames"];
        if (shaders) {
            const StageTimer timer(stats, "shaders");
            shaders->apply(camera, frame, forms);
        }
        if (options.palette && !frame.color.empty()) {
            const StageTimer timer(stats, "palette");
            frame.color = reduce_colors(std::move(frame.color), options).rgba();
        }
    }

    std::vector<Camera> cameras(std::span<const double> times) {
        if (times.empty() || scene.animations.empty() || !options.camera.empty() || !options.views.empty()) {
            return choose_cameras(scene, painter.moments(), painter.extent(), options);
        }
        constexpr std::size_t most_poses = 64;
        const std::size_t count = std::min(times.size(), most_poses);
        const std::optional<double> now = painter.time();
        SweptExtent swept;
        for (std::size_t index = 0; index < count; ++index) {
            painter.set_time(times[index * (times.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
            swept.add(painter.extent());
        }
        painter.set_time(now);
        return choose_cameras(scene, painter.moments(), swept.extent(), options);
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

double Renderer::duration() const { return duration_of(state_->scene); }

void Renderer::set_time(std::optional<double> seconds) {
    if (seconds && !is_finite(*seconds)) throw UsageError("the time is not a finite number");
    if (seconds == state_->painter.time()) return;
    with_threads(state_->options.threads, [&] {
        Painter& painter = state_->painter;
        painter.set_time(seconds);
        if (state_->shaders)
            state_->shaders->set_moment(painter.moments().middle(), painter.prepared().bounds(), seconds);
    });
}

void Renderer::update(const Scene& scene, const SceneChanges& changes) {
    with_threads(state_->options.threads, [&] { state_->update(scene, changes); });
}

void Renderer::set_options(const Scene& scene, Options options) {
    with_threads(options.threads, [&] { state_->set_options(scene, std::move(options)); });
}

std::vector<Camera> Renderer::cameras(std::span<const double> times) const {
    std::vector<Camera> cameras;
    with_threads(state_->options.threads, [&] { cameras = state_->cameras(times); });
    return cameras;
}

Frame Renderer::render(const Camera& camera) {
    Frame frame;
    render(camera, frame);
    return frame;
}

void Renderer::render(const Camera& camera, Frame& frame, ColorForms forms) {
    with_threads(state_->options.threads, [&] { state_->render(camera, frame, forms); });
}

void Renderer::expect(std::span<const Camera> cameras) { state_->painter.expect(cameras); }

int Renderer::most_shares() const {
    const Options& options = state_->options;
    const bool traces_color =
        options.mode == Mode::path && !state_->shaders && std::ranges::count(options.pass, PassChoice(Pass::color)) > 0;
    const bool splits = traces_color && !options.time_limit && options.device == Device::cpu;
    return splits ? (options.size.height + Share::band_rows - 1) / Share::band_rows : 1;
}

SampledShare Renderer::sample_share(const Camera& camera, int index, int count) {
    if (count < 2 || count > most_shares() || index < 0 || index >= count)
        throw UsageError("the picture has no such share");
    SampledShare share;
    with_threads(state_->options.threads,
                 [&] { share = state_->painter.sample_share(camera, {index, count}, state_->monitor); });
    return share;
}

void Renderer::take_shares(const Camera& camera, std::span<const SampledShare> shares) {
    if (shares.size() < 2 || std::ssize(shares) > most_shares()) throw UsageError("the picture has no such shares");
    with_threads(state_->options.threads, [&] { state_->painter.take_shares(camera, shares); });
}

Image<std::uint8_t> Renderer::whole_mask(const Camera& camera, std::uint32_t object) {
    Image<std::uint8_t> mask;
    with_threads(state_->options.threads, [&] { mask = state_->painter.whole_mask(camera, object); });
    return mask;
}

std::optional<float> Renderer::meter(const Camera& camera) {
    std::optional<float> factor;
    with_threads(state_->options.threads, [&] { factor = state_->painter.meter(camera); });
    return factor;
}

void Renderer::set_monitor(ProgressMonitor monitor) { state_->monitor = std::move(monitor); }

std::map<std::uint32_t, std::string> Renderer::object_names() const {
    return state_->painter.prepared().object_names();
}

const Stats& Renderer::stats() const { return state_->stats; }

}  // namespace tondo
