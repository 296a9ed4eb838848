#include "subject.hpp"

#include <utility>

#include "tondo/error.hpp"
#include "tondo/settings.hpp"

namespace tondo::viewer {
namespace {

namespace fs = std::filesystem;

/// A file that is missing has a time too.
fs::file_time_type time_of(const fs::path& file) {
    std::error_code missing;
    return fs::last_write_time(file, missing);
}

}  // namespace

void FileWatch::add(const fs::path& file) { times_.try_emplace(file, time_of(file)); }

bool FileWatch::has_settled_change() {
    bool is_changing = false;
    for (auto& [file, time] : times_) {
        const fs::file_time_type now = time_of(file);
        is_changing |= std::exchange(time, now) != now;
    }
    return std::exchange(has_change_, is_changing) && !is_changing;
}

Subject::Subject(const std::vector<fs::path>& inputs, std::span<const Setting> settings, FileWatch& watch) {
    for (const fs::path& file : inputs) watch.add(file);
    const Loader loader(inputs, settings);
    for (const fs::path& file : files_named_by(loader.options())) watch.add(file);
    loaded_ = loader.load();
    for (const fs::path& file : loaded_.files) watch.add(file);

    duration_ = renderer_with(rasterizer_, raster_options({.size = options().size, .time = options().time})).duration();
    const Bounds bounds = bounds_of(loaded_.scene, options().time);
    center_ = options().target.value_or(bounds.empty() ? Vec3d{} : bounds.center());
}

Options Subject::raster_options(const Request& request) const {
    Options chosen = options();
    chosen.mode = Mode::raster;
    chosen.device = Device::cpu;
    chosen.lpe.clear();
    chosen.aperture = 0;
    chosen.size = request.size;
    chosen.time = request.time;
    // Until rays have sorted the light, all of it stands in for a light-path pass.
    chosen.pass = {std::holds_alternative<Pass>(request.pass) ? request.pass : Pass::color};
    return chosen;
}

Renderer& Subject::renderer_with(std::optional<Renderer>& renderer, const Options& options) {
    if (!renderer) return renderer.emplace(loaded_.scene, options);
    try {
        renderer->set_options(loaded_.scene, options);
    } catch (const Error&) {
        renderer.reset();
        throw;
    }
    return *renderer;
}

Camera Subject::first_camera(Size size) {
    return renderer_with(rasterizer_, raster_options({.size = size, .time = options().time})).cameras().front();
}

Frame Subject::rasterize(const Request& request) {
    return renderer_with(rasterizer_, raster_options(request)).render(request.camera);
}

std::vector<std::optional<int>> Subject::refinements() const {
    if (asks_for_rays(options()) && options().mode != Mode::path) return {options().spp};
    const int most = options().spp.value_or(default_samples);
    // Each starts afresh, so that it is what `tondo render` gives. Together they take a third longer than the last.
    std::vector<std::optional<int>> steps;
    for (int samples = 1; samples < most; samples *= 4) steps.emplace_back(samples);
    steps.emplace_back(most);
    return steps;
}

Frame Subject::trace(const Request& request, std::optional<int> samples, const ProgressMonitor& monitor) {
    Options chosen = options();
    chosen.mode = asks_for_rays(chosen) ? chosen.mode : Mode::path;
    chosen.size = request.size;
    chosen.time = request.time;
    chosen.pass = {request.pass};
    chosen.spp = samples;
    // The denoiser takes longer than the first few samples do.
    constexpr int least_to_denoise = 16;
    chosen.denoise &= samples == refinements().back() || samples >= least_to_denoise;
    Renderer& renderer = renderer_with(tracer_, chosen);
    renderer.set_monitor(monitor);
    return renderer.render(request.camera);
}

}  // namespace tondo::viewer
