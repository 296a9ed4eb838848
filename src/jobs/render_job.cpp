#include "tondo/render_job.hpp"

#include <array>

#include "base/parallel.hpp"
#include "base/stats.hpp"
#include "jobs/json_text.hpp"
#include "jobs/outputs.hpp"
#include "render/models.hpp"
#include "render/output_format.hpp"
#include "tondo/load.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

/// `files`, and those that the options name.
std::vector<fs::path> files_read(std::vector<fs::path> files, const Options& options) {
    files.insert(files.end(), {options.views, options.vertex, options.geometry, options.fragment});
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
    std::vector<Camera> cameras;
    std::optional<Renderer> renderer;
    std::array<Frame, 2> frames;
    Stats stats;
    ProgressMonitor monitor;
    bool is_cancelled = false;

    State(const std::vector<fs::path>& inputs, std::span<const Setting> settings) {
        const StageTimer timer(stats, "load");
        const Loader loader(inputs, settings);
        const Options& options = loader.options();
        cameras = loader.views();
        outputs.emplace(options, model_name(inputs.front()));
        // The file's own cameras, and the files that it names, are checked once they are known.
        outputs->check_paths(cameras.empty() ? options.orbit.value_or(1) : cameras.size(), files_read(inputs, options));
        loaded = loader.load();
        warnings = loaded.scene.warnings;
    }

    void prepare() {
        Options options = loaded.options;
        if (!has_alpha(outputs->format()) && options.background == BackgroundChoice(BackgroundPreset::transparent)) {
            options.background = Color{{1, 1, 1}};
        }
        renderer.emplace(std::move(loaded.scene), options);
        if (cameras.empty()) cameras = renderer->cameras();
        outputs->check_paths(cameras.size(), files_read(loaded.files, options));
    }

    void render(std::size_t view) {
        renderer->set_monitor([this, view](double done) {
            is_cancelled =
                is_cancelled ||
                (monitor && !monitor((static_cast<double>(view) + done) / static_cast<double>(cameras.size())));
            return !is_cancelled;
        });
        renderer->render(cameras[view], frames[view % 2], color_forms_for(outputs->format()));
    }

    void write(std::size_t view) {
        const StageTimer timer(stats, "encode");
        outputs->write(view, frames[view % 2]);
    }

    void render_all() {
        render(0);
        // The two tasks share the pool, so the thread that writes joins the render when it is done.
        std::size_t view = 1;
        for (; view < cameras.size() && !is_cancelled; ++view) {
            parallel_for(2, [&](std::size_t task) { task == 0 ? render(view) : write(view - 1); });
        }
        write(view - 1);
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
