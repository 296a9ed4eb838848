#pragma once

#include "file_watch.hpp"
#include "tondo/load.hpp"
#include "tondo/renderer.hpp"

namespace tondo::viewer {

/// Of a path-traced picture, without `--spp`.
inline constexpr int default_samples = 1024;

/// What a picture is to show.
struct Request {
    Camera camera;
    Size size;
    std::optional<double> time;
    PassChoice pass = Pass::color;
    bool traces = false;
};

/// A loaded scene, with a renderer for the rasteriser and one for rays, so that the viewer goes between them at once.
class Subject {
public:
    /// Gives `watch` each file that it reads, and the folders where any that it lacks may come. Throws `Error`.
    Subject(const std::vector<std::filesystem::path>& inputs, std::span<const Setting> settings, FileWatch& watch);

    const Options& options() const { return loaded_.options; }
    const std::vector<std::string>& warnings() const { return loaded_.scene.warnings; }
    std::vector<std::filesystem::path> files_read() const;
    /// Whether `options().exposure` was metered, on the first view, so that all views and both renderers share it.
    bool is_metered() const { return is_metered_; }
    double duration() const { return duration_; }
    const Vec3d& center() const { return center_; }
    /// The first that the options ask for, in a picture of that size.
    Camera first_camera(Size size);

    Frame rasterize(const Request& request);
    /// The samples a pixel of each picture on the way to the last, which has none if the mode decides.
    std::vector<std::optional<int>> refinements() const;
    Frame trace(const Request& request, std::optional<int> samples, const ProgressMonitor& monitor);

private:
    void meter();
    std::vector<PassChoice> passes_for(const PassChoice& pass) const;
    Options traced_options(const Request& request) const;
    Options raster_options(const Request& request) const;
    Renderer& renderer_with(std::optional<Renderer>& renderer, const Options& options);

    LoadedScene loaded_;
    std::optional<Renderer> rasterizer_, tracer_;
    bool is_metered_ = false;
    double duration_ = 0;
    Vec3d center_{};
};

/// Whether the options start the viewer in a ray-traced mode.
inline bool asks_for_rays(const Options& options) {
    return options.mode != Mode::raster && options.mode != Mode::vector;
}

}  // namespace tondo::viewer
