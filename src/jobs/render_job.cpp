#include "tondo/render_job.hpp"

#include <array>

#include "base/parallel.hpp"
#include "base/stats.hpp"
#include "jobs/json_text.hpp"
#include "jobs/outputs.hpp"
#include "jobs/shots.hpp"
#include "render/models.hpp"
#include "render/output_format.hpp"
#include "render/staging.hpp"
#include "tondo/load.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

/// `files`, and those that the options name.
std::vector<fs::path> files_read(std::vector<fs::path> files, const Options& options) {
    files.insert(files.end(), {options.views, options.toon_ramp, options.vertex, options.geometry, options.fragment});
    files.insert(files.end(), options.post.begin(), options.post.end());
    for (const TextureFile& texture : options.texture) files.push_back(texture.value);
    for (const fs::path* const image :
         {std::get_if<fs::path>(&options.env), std::get_if<fs::path>(&options.background)}) {
        if (image != nullptr) files.push_back(*image);
    }
    return files;
}

}  // namespace

struct RenderJob::State {
    std::optional<Outputs> outputs;
    LoadedScene loaded;  ///< Its scene moves into the renderer.
    std::vector<std::string> warnings;
    std::vector<Camera> views;
    std::optional<Renderer> renderer;
    std::optional<Shots> shots;
    std::array<Frame, 2> frames;
    Stats stats;
    ProgressMonitor monitor;
    bool is_cancelled = false;

    State(const std::vector<fs::path>& inputs, std::span<const Setting> settings) {
        const StageTimer timer(stats, "load");
        const Loader loader(inputs, settings);
        const Options& options = loader.options();
        views = loader.views();
        outputs.emplace(options, model_name(inputs.front()));
        // The file's own cameras and animations, and the files that it names, are checked once they are known.
        outputs->check_paths(options.frames.value_or(options.turntable ? 2 : 1),
                             views.empty() ? options.orbit.value_or(1) : views.size(), files_read(inputs, options));
        loaded = loader.load();
        warnings = loaded.scene.warnings;
    }

    void prepare() {
        Options options = loaded.options;
        if (!has_alpha(outputs->format()) && options.background == BackgroundChoice(BackgroundPreset::transparent)) {
            options.background = Color{{1, 1, 1}};
        }
        if (!options.animation.empty()) choose_animation(loaded.scene, std::exchange(options.animation, {}));
        options.time = start_time(loaded.options);
        // A movie of several views shows those, unless it is told to play.
        const bool wants_frames =
            options.fps ||
            (outputs->wants_frames() && (outputs->format() != FileFormat::mp4 || (!options.orbit && views.empty())));
        const std::optional<int> count = frame_count(loaded.options, duration_of(loaded.scene), wants_frames);
        if (count) options.time = options.time.value_or(0);
        if (std::exchange(options.turntable, false)) options.orbit = count;

        renderer.emplace(std::move(loaded.scene), options);
        shots.emplace(*renderer, loaded.options, count, std::move(views));
        outputs->check_paths(shots->frame_count(), shots->view_count(), files_read(loaded.files, options));
    }

    std::size_t picture_count() const { return shots->frame_count() * shots->view_count(); }

    void render(std::size_t picture) {
        renderer->set_monitor([this, picture](double done) {
            is_cancelled =
                is_cancelled ||
                (monitor && !monitor((static_cast<double>(picture) + done) / static_cast<double>(picture_count())));
            return !is_cancelled;
        });
        const Camera camera = shots->go_to(picture / shots->view_count(), picture % shots->view_count());
        renderer->render(camera, frames[picture % 2], color_forms_for(outputs->format()));
    }

    void write(std::size_t picture) {
        const StageTimer timer(stats, "encode");
        outputs->write(picture / shots->view_count(), picture % shots->view_count(), frames[picture % 2]);
    }

    void render_all() {
        outputs->open(shots->frame_count(), shots->view_count());
        render(0);
        // The two tasks share the pool, so the thread that writes joins the render when it is done.
        std::size_t picture = 1;
        for (; picture < picture_count() && !is_cancelled; ++picture) {
            parallel_for(2, [&](std::size_t task) { task == 0 ? render(picture) : write(picture - 1); });
        }
        write(picture - 1);
        outputs->finish();
    }
};

RenderJob::RenderJob(const std::vector<fs::path>& inputs, std::span<const Setting> settings)
    : state_(std::make_unique<State>(inputs, settings)) {}

RenderJob::RenderJob(RenderJob&&) noexcept = default;
RenderJob& RenderJob::operator=(RenderJob&&) noexcept = default;
RenderJob::~RenderJob() = default;

const Options& RenderJob::options() const { return state_->loaded.options; }
const std::vector<std::string>& RenderJob::warnings() const { return state_->warnings; }

void RenderJob::run(const ProgressMonitor& monitor) {
    state_->monitor = monitor;
    state_->is_cancelled = false;
    with_threads(options().threads, [&] {
        if (!state_->renderer) state_->prepare();
        state_->render_all();
    });
    if (!options().id_names.empty()) write_text(options().id_names, names_json(state_->renderer->object_names()));
}

Stats RenderJob::stats() const {
    Stats stats = state_->renderer ? state_->renderer->stats() : Stats{};
    stats.milliseconds.insert(state_->stats.milliseconds.begin(), state_->stats.milliseconds.end());
    return stats;
}

}  // namespace tondo
