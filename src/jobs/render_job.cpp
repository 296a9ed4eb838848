#include "tondo/render_job.hpp"

#include <array>
#include <set>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/stats.hpp"
#include "formats/ply/write_ply.hpp"
#include "jobs/empty_picture.hpp"
#include "jobs/json_text.hpp"
#include "jobs/outputs.hpp"
#include "jobs/shots.hpp"
#include "jobs/transforms.hpp"
#include "jobs/world_mesh.hpp"
#include "render/frame_passes.hpp"
#include "render/models.hpp"
#include "render/option_table.hpp"
#include "render/output_format.hpp"
#include "render/timeline.hpp"
#include "tondo/load.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

/// `files`, and those that the options name.
std::vector<fs::path> all_inputs(std::vector<fs::path> files, const Options& options) {
    std::ranges::copy(files_named_by(options), std::back_inserter(files));
    return files;
}

bool frames_scene(const Options& options) {
    return !options.eye && !options.target && !options.distance && !options.ortho && !options.intrinsics &&
           options.camera.empty();
}

void refuse_batch_options(std::span<const Setting> settings) {
    for (const Setting& setting : settings) {
        if (const OptionEntry& option = find_option(setting.name); option.declaration.group == "Batch")
            fail<UsageError>("{} is an option of batch, not of render", option.flag());
    }
}

}  // namespace

struct RenderJob::State {
    std::optional<Outputs> outputs;
    LoadedScene loaded;  ///< Its scene moves into the renderer.
    std::vector<std::string> warnings;
    std::vector<Camera> views;
    std::optional<Renderer> renderer;
    std::optional<Shots> shots;
    std::optional<EmptyPictureCheck> empty_check;  ///< Until it has given a warning.
    std::array<Frame, 2> frames;
    Stats stats;
    ProgressMonitor monitor;
    Primitive mesh;
    bool is_cancelled = false;
    bool is_open = false;
    bool is_metered = false;

    State(const std::vector<fs::path>& inputs, std::span<const Setting> settings) {
        const StageTimer timer(stats, "load");
        refuse_batch_options(settings);
        const Loader loader(inputs, settings);
        const Options& options = loader.options();
        views = loader.views();
        outputs.emplace(options, options.model_name);
        // The file's own cameras and animations, and the files that it names, are checked once they are known.
        outputs->check_paths(options.frames.value_or(options.turntable ? 2 : 1),
                             views.empty() ? planned_views(options) : views.size(), all_inputs(inputs, options));
        loaded = loader.load();
        warnings = loaded.scene.warnings;
    }

    void prepare() {
        if (shots) return;
        Options options = loaded.options;
        if (!has_alpha(outputs->format()) && options.background == BackgroundChoice(BackgroundPreset::transparent)) {
            options.background = Color{{1, 1, 1}};
        }
        if (!options.animation.empty()) choose_animation(loaded.scene, std::exchange(options.animation, {}));
        options.time = start_time(loaded.options);
        // A movie of several views shows those, unless it is told to play.
        const bool wants_frames =
            options.fps ||
            (outputs->wants_frames() &&
             (!is_movie(outputs->format()) || (!options.orbit && planned_views(options) == 1 && views.empty())));
        const std::optional<int> count = frame_count(loaded.options, duration_of(loaded.scene), wants_frames);
        if (count) options.time = options.time.value_or(0);
        if (std::exchange(options.turntable, false)) options.orbit = count;
        if (outputs->format() == FileFormat::svg) options.mode = Mode::vector;
        if (count > 1 && !options.dither) outputs->use_dither(options.dither.emplace(Dither::ordered));
        // These reduce the colours as they are written, a GIF to one palette for all its frames.
        if (outputs->format() == FileFormat::gif || outputs->format() == FileFormat::png) options.palette.reset();

        if (!options.save_mesh.empty()) {
            mesh = world_mesh(loaded.scene, pose_scene(loaded.scene, options.time));
            if (mesh.indices.empty()) warn("the saved mesh is empty: there are no triangles");
        }
        // An animation may well begin with nothing in view.
        if (count.value_or(1) == 1) empty_check.emplace(loaded.scene, options, views.empty() && frames_scene(options));
        renderer.emplace(std::move(loaded.scene), options);
        shots.emplace(*renderer, loaded.options, count, std::move(views));
        outputs->check_paths(shots->frame_count(), shots->view_count(), all_inputs(loaded.files, options));
    }

    std::size_t picture_count() const { return shots->frame_count() * shots->view_count(); }

    Camera go_to(std::size_t picture) {
        return shots->go_to(picture / shots->view_count(), picture % shots->view_count());
    }

    /// Readies the renderer for a picture, and gives its camera.
    Camera begin(std::size_t picture) {
        check_picture(picture);
        renderer->set_monitor([this, picture](double done) {
            is_cancelled =
                is_cancelled ||
                (monitor && !monitor((static_cast<double>(picture) + done) / static_cast<double>(picture_count())));
            return !is_cancelled;
        });
        // The first picture with light in it sets the exposure of all, whichever is rendered first.
        if (!std::exchange(is_metered, true) && picture_count() > 1) {
            for (std::size_t first = 0; first < picture_count() && !renderer->meter(go_to(first));) ++first;
        }
        return go_to(picture);
    }

    void render(std::size_t picture, Frame& frame) {
        const Camera camera = begin(picture);
        renderer->render(camera, frame, color_forms_for(outputs->format()));
        if (const auto cause = empty_check ? empty_check->cause(frame, camera) : std::nullopt) {
            warn(formatted("{} is empty: {}", picture_count() > 1 ? formatted("view {}", picture) : "the picture",
                           *cause));
            empty_check.reset();
        }
    }

    void warn(const std::string& problem) {
        const std::string warning = loaded.files.front().string() + ": " + problem;
        if (loaded.options.strict) fail_strictly(warning);
        warnings.push_back(warning);
    }

    void open() {
        if (!std::exchange(is_open, true)) outputs->open(shots->frame_count(), shots->view_count());
    }

    void write(std::size_t picture, const Frame& frame) {
        const StageTimer timer(stats, "encode");
        outputs->write(picture / shots->view_count(), picture % shots->view_count(), frame);
    }

    std::vector<ShotRecord> record_shots(std::size_t count) {
        std::vector<ShotRecord> records;
        for (std::size_t picture = 0; picture < count; ++picture) {
            const std::size_t frame = picture / shots->view_count();
            const std::size_t view = picture % shots->view_count();
            ShotRecord& shot = records.emplace_back(shots->camera_of(frame, view), view, shots->time_of(frame));
            for (const PassChoice& pass : chosen_passes(loaded.options))
                shot.files.emplace_back(pass, outputs->path_of(frame, view, pass));
        }
        return records;
    }

    /// After so many pictures.
    void finish(std::size_t count) {
        outputs->finish();
        is_open = false;
        if (const fs::path path = outputs->names_path(); !path.empty())
            write_text(path, names_json(renderer->object_names()));
        if (const fs::path path = outputs->mesh_path(); !path.empty()) write_file(path, encode_ply(mesh));
        if (const fs::path path = outputs->transforms_path(); !path.empty())
            write_text(path, transforms_json(path, record_shots(count), loaded.world_from_file[0], loaded.options));
    }

    /// When the pictures are rendered in order.
    void render_next(std::size_t picture) {
        if (loaded.options.device == Device::cuda && picture % shots->view_count() == 0) {
            std::vector<Camera> coming(shots->view_count());
            for (std::size_t view = 0; view < coming.size(); ++view) coming[view] = go_to(picture + view);
            renderer->expect(coming);
        }
        render(picture, frames[picture % 2]);
    }

    void render_all() {
        open();
        render_next(0);
        // The two tasks share the pool, so the thread that writes joins the render when it is done.
        std::size_t picture = 1;
        for (; picture < picture_count() && !is_cancelled; ++picture) {
            parallel_for(2, [&](std::size_t task) {
                task == 0 ? render_next(picture) : write(picture - 1, frames[(picture - 1) % 2]);
            });
        }
        write(picture - 1, frames[(picture - 1) % 2]);
        finish(picture);
    }

    /// Runs `work` on the job's threads, once the renderer is made.
    void when_prepared(const std::function<void()>& work) {
        with_threads(loaded.options.threads, [&] {
            prepare();
            work();
        });
    }

    void check_picture(std::size_t picture) const {
        if (picture >= picture_count()) fail<UsageError>("there is no picture {}, only {}", picture, picture_count());
    }
};

RenderJob::RenderJob(const std::vector<fs::path>& inputs, std::span<const Setting> settings)
    : state_(std::make_unique<State>(inputs, settings)) {}

RenderJob::RenderJob(RenderJob&&) noexcept = default;
RenderJob& RenderJob::operator=(RenderJob&&) noexcept = default;
RenderJob::~RenderJob() = default;

const Options& RenderJob::options() const { return state_->loaded.options; }
const std::vector<std::string>& RenderJob::warnings() const { return state_->warnings; }
std::vector<fs::path> RenderJob::files_read() const { return all_inputs(state_->loaded.files, options()); }
const std::vector<std::string>& RenderJob::missing_files() const { return state_->loaded.missing_files; }
const Transform& RenderJob::world_from_file() const { return state_->loaded.world_from_file.front(); }

void RenderJob::run(const ProgressMonitor& monitor) {
    state_->monitor = monitor;
    state_->is_cancelled = false;
    state_->when_prepared([&] { state_->render_all(); });
}

std::size_t RenderJob::picture_count() {
    state_->when_prepared([] {});
    return state_->picture_count();
}

Frame RenderJob::render(std::size_t picture, const ProgressMonitor& monitor) {
    state_->monitor = monitor;
    state_->is_cancelled = false;
    Frame frame;
    state_->when_prepared([&] { state_->render(picture, frame); });
    return frame;
}

int RenderJob::most_shares() {
    state_->when_prepared([] {});
    return state_->renderer->most_shares();
}

SampledShare RenderJob::sample_share(std::size_t picture, int index, int count, const ProgressMonitor& monitor) {
    state_->monitor = monitor;
    state_->is_cancelled = false;
    SampledShare share;
    state_->when_prepared([&] { share = state_->renderer->sample_share(state_->begin(picture), index, count); });
    return share;
}

Frame RenderJob::join_shares(std::size_t picture, std::span<const SampledShare> shares) {
    state_->when_prepared([&] { state_->renderer->take_shares(state_->begin(picture), shares); });
    return render(picture);
}

bool RenderJob::writes_in_order() const { return state_->outputs->is_stream() || options().output == "-"; }

void RenderJob::write(std::size_t picture, const Frame& frame) {
    state_->when_prepared([&] {
        state_->check_picture(picture);
        state_->open();
        state_->write(picture, frame);
    });
}

void RenderJob::finish() {
    state_->when_prepared([&] { state_->finish(state_->picture_count()); });
}

std::vector<fs::path> RenderJob::files_written() {
    state_->when_prepared([] {});
    const std::set files = state_->outputs->all_paths(state_->shots->frame_count(), state_->shots->view_count());
    return {files.begin(), files.end()};
}

Stats RenderJob::stats() const {
    Stats stats = state_->renderer ? state_->renderer->stats() : Stats{};
    stats.milliseconds.insert(state_->stats.milliseconds.begin(), state_->stats.milliseconds.end());
    return stats;
}

}  // namespace tondo
