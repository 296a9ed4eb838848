#pragma once

#include <map>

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

/// When each of some files last changed.
class FileWatch {
public:
    void add(const std::filesystem::path& file);
    /// Whether any has changed, and has been left alone since the last call, so that it is not half written.
    bool has_settled_change();

private:
    std::map<std::filesystem::path, std::filesystem::file_time_type> times_;
    bool has_change_ = false;
};

/// A loaded scene, with a renderer for the rasteriser and one for rays, so that the viewer goes between them at once.
class Subject {
public:
    /// Gives `watch` each file that it reads. Throws `Error`.
    Subject(const std::vector<std::filesystem::path>& inputs, std::span<const Setting> settings, FileWatch& watch);

    const Options& options() const { return loaded_.options; }
    const std::vector<std::string>& warnings() const { return loaded_.scene.warnings; }
    double duration() const { return duration_; }
    const Vec3d& center() const { return center_; }
    /// The first that the options ask for, in a picture of that size.
    Camera first_camera(Size size);

    Frame rasterize(const Request& request);
    /// The samples a pixel of each picture on the way to the last, which has none if the mode decides.
    std::vector<std::optional<int>> refinements() const;
    Frame trace(const Request& request, std::optional<int> samples, const ProgressMonitor& monitor);

private:
    Options raster_options(const Request& request) const;
    Renderer& renderer_with(std::optional<Renderer>& renderer, const Options& options);

    LoadedScene loaded_;
    std::optional<Renderer> rasterizer_, tracer_;
    double duration_ = 0;
    Vec3d center_{};
};

/// Whether the options start the viewer in a ray-traced mode.
inline bool asks_for_rays(const Options& options) {
    return options.mode != Mode::raster && options.mode != Mode::vector;
}

}  // namespace tondo::viewer
