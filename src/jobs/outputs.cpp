#include "jobs/outputs.hpp"

#include <unordered_set>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "jobs/shots.hpp"
#include "render/frame_passes.hpp"
#include "render/names.hpp"
#include "tondo/render_job.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;
using Field = OutputTemplate::Field;

const std::string& required_output(const Options& options) {
    if (options.output.empty()) throw UsageError("no output: name one with -o, such as -o picture.png");
    return options.output;
}

}  // namespace

void check_is_no_input(const fs::path& output, std::span<const fs::path> inputs) {
    std::error_code missing;
    if (!fs::is_regular_file(output, missing)) return;
    for (const fs::path& input : inputs) {
        if (fs::equivalent(output, input, missing)) {
            fail<UsageError>("{}: it is an input, and would be overwritten", output.string());
        }
    }
}

fs::path output_path(const Options& options, std::size_t number, const PassChoice& pass) {
    return Outputs(options, options.model_name).path_of(number, number, pass);
}

std::size_t planned_views(const Options& options) {
    return options.orbit.value_or(options.sphere.value_or(options.random.value_or(1)));
}

std::vector<fs::path*> paths_in(Options& options) {
    std::vector<fs::path*> paths{&options.views,
                                 &options.toon_ramp,
                                 &options.vertex,
                                 &options.geometry,
                                 &options.fragment,
                                 std::get_if<fs::path>(&options.env),
                                 std::get_if<fs::path>(&options.background),
                                 std::get_if<fs::path>(&options.colormap),
                                 options.palette ? std::get_if<fs::path>(&*options.palette) : nullptr};
    for (fs::path& shader : options.post) paths.push_back(&shader);
    for (TextureFile& texture : options.texture) paths.push_back(&texture.value);
    std::erase_if(paths, [](const fs::path* path) { return path == nullptr || path->empty(); });
    return paths;
}

std::vector<fs::path> files_named_by(const Options& options) {
    Options copy = options;
    std::vector<fs::path> files;
    for (const fs::path* const path : paths_in(copy)) files.push_back(*path);
    return files;
}

Outputs::Outputs(const Options& options, std::string model)
    : options_(options),
      passes_(chosen_passes(options)),
      model_(std::move(model)),
      template_(required_output(options)),
      format_(output_format(path_of(0, 0, options.pass.front()), options)) {
    options_.format = format_;
    if (format_ == FileFormat::mp4 && template_.has(Field::frame))
        throw UsageError("an mp4 holds every frame, so its name has no {frame}");
    if (format_ == FileFormat::svg && options.mode != Mode::raster && options.mode != Mode::vector)
        fail<UsageError>("svg is written by --mode vector, not by --mode {}", name_of(options.mode));
    const bool has_color = std::ranges::count(passes_, PassChoice(Pass::color)) > 0;
    if (options.mode == Mode::vector && format_ != FileFormat::svg && has_color)
        fail<UsageError>("--mode vector writes svg, not {}", name_of(format_));
    if (options.palette && holds_floats(format_) && has_color)
        fail<UsageError>("--palette needs 8-bit colour, which {} does not hold", name_of(format_));
    if (!mesh_path().empty() && extension_of(mesh_path()) != "ply")
        fail<UsageError>("--save-mesh {}: the mesh is PLY, so its name must end in .ply", options.save_mesh);
    for (const PassChoice& pass : passes_) check_format_holds(format_, pass, options.size);
}

void Outputs::check_paths(std::size_t frames, std::size_t views, std::span<const fs::path> inputs) const {
    std::unordered_set<std::string> taken;
    const auto claim = [&](const fs::path& path, std::string_view advice) {
        check_is_no_input(path, inputs);
        if (!taken.insert(real_target(path).string()).second) {
            fail<UsageError>("{}: two outputs would be written to it: {}", path.string(), advice);
        }
    };

    const auto distinct = [&](std::size_t count, Field field) {
        return is_stream() && !template_.has(field) ? 1 : count;
    };
    for (std::size_t frame = 0; frame < distinct(frames, Field::frame) && options_.output != "-"; ++frame) {
        for (std::size_t view = 0; view < distinct(views, Field::view); ++view) {
            const std::string_view advice = frame > 0  ? "put {frame} in its name"
                                            : view > 0 ? "put {view} in its name"
                                                       : "put {pass} in its name";
            for (const PassChoice& pass : std::span(passes_).first(has_layers() ? 1 : passes_.size()))
                claim(path_of(frame, view, pass), advice);
        }
    }
    if (!names_path().empty()) claim(names_path(), "give --id-names another name");
    if (!transforms_path().empty()) claim(transforms_path(), "give --transforms another name");
    if (!mesh_path().empty()) claim(mesh_path(), "give --save-mesh another name");
}

std::set<fs::path> Outputs::all_paths(std::size_t frames, std::size_t views) const {
    std::set<fs::path> paths{names_path(), mesh_path(), transforms_path()};
    for (const PassChoice& pass : passes_) {
        for (std::size_t picture = 0; picture < frames * views; ++picture)
            paths.insert(path_of(picture / views, picture % views, pass));
    }
    paths.erase(fs::path());
    return paths;
}

void Outputs::open(std::size_t frames, std::size_t views) {
    const bool views_follow = views > 1 && !template_.has(Field::view);
    is_streaming_ = views_follow || (frames > 1 && !template_.has(Field::frame)) || options_.output == "-";
    for (std::size_t view = 0; view < views && format_ == FileFormat::mp4; ++view) {
        for (const PassChoice& pass : passes_)
            movies_.try_emplace(path_of(0, view, pass), path_of(0, view, pass), options_.size,
                                options_.fps.value_or(default_fps));
    }
}

void Outputs::write(std::size_t moment, std::size_t view, const Frame& frame) {
    if (has_layers()) return frame.save_layers(path_of(moment, view, {}), passes_);
    for (const PassChoice& pass : passes_) {
        const fs::path path = path_of(moment, view, pass);
        if (format_ != FileFormat::mp4 && !(is_stream() && is_streaming_)) {
            frame.save(path, pass, options_);
            continue;
        }
        const bool is_color = pass == PassChoice(Pass::color);
        const Image<std::uint8_t> other =
            is_color ? Image<std::uint8_t>()
                     : picture_of(*std::get<const Image<float>*>(image_of(frame, pass, format_)), pass, 4,
                                  tone_curve_of(options_));
        const Image<std::uint8_t>& rgba = is_color ? frame.color : other;
        if (format_ == FileFormat::mp4) {
            movies_.at(path).write(rgba.values);
        } else if (format_ == FileFormat::gif) {
            gifs_.try_emplace(path, path, options_, options_.fps.value_or(default_fps)).first->second.write(rgba);
        } else {
            streams_.try_emplace(path, path).first->second.write(rgba.values);
        }
    }
}

void Outputs::finish() {
    for (auto& [path, stream] : streams_) stream.commit();
    for (auto& [path, movie] : movies_) movie.commit();
    for (auto& [path, gif] : gifs_) gif.commit();
    streams_.clear();
    gifs_.clear();
    movies_.clear();
}

fs::path Outputs::path_of(std::size_t moment, std::size_t view, const PassChoice& pass) const {
    return template_.expand({.model = model_, .view = view, .frame = moment, .pass = pass});
}

fs::path Outputs::beside(const std::string& pattern) const {
    const OutputTemplate path(pattern);
    if (path.has(Field::view) || path.has(Field::frame) || path.has(Field::pass))
        fail<UsageError>("{}: it is one file for all pictures, so {{model}} is the only field that it can hold",
                         pattern);
    return path.expand({.model = model_});
}

bool Outputs::has_layers() const {
    return format_ == FileFormat::exr && passes_.size() > 1 && !template_.has(Field::pass);
}

bool Outputs::is_stream() const { return format_ == FileFormat::rgba || is_movie(format_); }

}  // namespace tondo
