#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

#include "base/files.hpp"
#include "jobs/gif_movie.hpp"
#include "jobs/movie.hpp"
#include "jobs/output_template.hpp"
#include "render/output_format.hpp"
#include "tondo/frame.hpp"
#include "tondo/settings.hpp"

namespace tondo {

/// How many views the options ask for, as far as can be told without the scene or the file of views.
std::size_t planned_views(const Options& options);

/// Those of the files that the options name as inputs.
std::vector<std::filesystem::path*> paths_in(Options& options);

/// Where the pictures of one scene go, and in what format.
class Outputs {
public:
    /// Throws `UsageError` if there is no output, or if its format cannot hold a pass.
    Outputs(const Options& options, std::string model);

    /// Throws `UsageError` if two pictures of so many frames and views would share a path, or if one would replace an
    /// input.
    void check_paths(std::size_t frames, std::size_t views, std::span<const std::filesystem::path> inputs) const;

    /// Of the pictures, and of what is written beside them.
    std::set<std::filesystem::path> all_paths(std::size_t frames, std::size_t views) const;

    FileFormat format() const { return format_; }

    /// Whether its name or its format asks for the frames of an animation.
    bool wants_frames() const { return template_.has(OutputTemplate::Field::frame) || is_movie(format_); }

    /// Comes before the first `write`, so that a missing encoder shows before anything is rendered.
    void open(std::size_t frames, std::size_t views);
    /// Writes each pass. Frames come in order, and the views of each.
    void write(std::size_t moment, std::size_t view, const Frame& frame);
    void use_dither(Dither dither) { options_.dither = dither; }
    /// After the last view.
    void finish();

    std::filesystem::path path_of(std::size_t moment, std::size_t view, const PassChoice& pass) const;
    /// Where the options put what is written beside the pictures; empty if they do not ask for it.
    std::filesystem::path names_path() const { return beside(options_.id_names.string()); }
    std::filesystem::path transforms_path() const {
        return beside(options_.transforms == "none" ? "" : options_.transforms);
    }
    std::filesystem::path mesh_path() const { return beside(options_.save_mesh); }
    /// Whether pictures that get the same path follow one another in it.
    bool is_stream() const;

private:
    std::filesystem::path beside(const std::string& pattern) const;

    /// Whether all passes of a view go into one EXR file.
    bool has_layers() const;

    Options options_;
    std::vector<PassChoice> passes_;
    std::string model_;
    OutputTemplate template_;
    FileFormat format_;
    bool is_streaming_ = false;
    std::map<std::filesystem::path, OutputFile> streams_;
    std::map<std::filesystem::path, Movie> movies_;
    std::map<std::filesystem::path, GifMovie> gifs_;
};

}  // namespace tondo
