#include "subject.hpp"

#include <cmath>

#include "tondo/error.hpp"
#include "tondo/render_job.hpp"
#include "tondo/settings.hpp"

namespace tondo::viewer {
namespace {

namespace fs = std::filesystem;

/// A folder changes when a file comes into it.
std::vector<fs::path> folders_beside(const std::vector<fs::path>& files) {
    std::vector<fs::path> folders;
    for (const fs::path& file : files) {
        for (const char* const place : {".", "textures", "../textures"}) folders.push_back(file.parent_path() / place);
    }
    return folders;
}

}  // namespace

Subject::Subject(const std::vector<fs::path>& inputs, std::span<const Setting> settings, FileWatch& watch) {
    for (const fs::path& file : inputs) watch.add(file);
    for (const fs::path& folder : folders_beside(inputs)) watch.add(folder);
    const Loader loader(inputs, settings);
    for (const fs::path& file : files_named_by(loader.options())) watch.add(file);
    loaded_ = loader.load();
    for (const fs::path& file : loaded_.files) watch.add(file);
    for (const fs::path& folder : folders_beside(loaded_.files))
        loaded_.missing_files.empty() ? watch.remove(folder) : watch.add(folder);
    if (!options().output.empty()) check_is_no_input(output_path(options(), 0, options().pass.front()), files_read());

    duration_ = renderer_with(rasterizer_, raster_options({.size = options().size, .time = options().time})).duration();
    const Bounds bounds = bounds_of(loaded_.scene, options().time);
    center_ = options().target.value_or(bounds.empty() ? Vec3d{} : bounds.center());
    meter();
}

std::vector<fs::path> Subject::files_read() const {
    std::vector<fs::path> files = files_named_by(options());
    files.insert(files.end(), loaded_.files.begin(), loaded_.files.end());
    return files;
}

void Subject::meter() {
    const Request first{first_camera(options().size), options().size, options().time};
    Renderer& renderer = asks_for_rays(options()) ? renderer_with(tracer_, traced_options(first))
                                                  : renderer_with(rasterizer_, raster_options(first));
    const float factor = renderer.meter(first.camera).value_or(1);
    is_metered_ = factor != 1 && !std::holds_alternative<double>(options().exposure);
    if (is_metered_) loaded_.options.exposure = std::round(1000 * std::log2(double{factor})) / 1000;
}

/// Shaders refuse to go without the colour.
std::vector<PassChoice> Subject::passes_for(const PassChoice& pass) const {
    const Options& given = options();
    const bool has_shaders =
        !(given.vertex.empty() && given.geometry.empty() && given.fragment.empty() && given.post.empty());
    if (has_shaders && pass != PassChoice(Pass::color)) return {Pass::color, pass};
    return {pass};
}

Options Subject::traced_options(const Request& request) const {
    Options chosen = options();
    chosen.mode = asks_for_rays(chosen) ? chosen.mode : Mode::path;
    chosen.size = request.size;
    chosen.time = request.time;
    chosen.pass = passes_for(request.pass);
    return chosen;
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
    chosen.pass = passes_for(std::holds_alternative<Pass>(request.pass) ? request.pass : Pass::color);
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
    Options chosen = traced_options(request);
    chosen.spp = samples;
    // The denoiser takes longer than the first few samples do.
    constexpr int least_to_denoise = 16;
    chosen.denoise &= samples == refinements().back() || samples >= least_to_denoise;
    Renderer& renderer = renderer_with(tracer_, chosen);
    renderer.set_monitor(monitor);
    return renderer.render(request.camera);
}

}  // namespace tondo::viewer
