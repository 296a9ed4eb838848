#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tondo/renderer.hpp"

namespace tondo {

/// Throws `UsageError` if writing to `output` would replace one of `inputs`, under any name.
TONDO_API void check_is_no_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// Where `options.output` puts a pass of the view and frame of that number. Throws `UsageError` if its format is
/// unknown or cannot hold the options' passes.
TONDO_API std::filesystem::path output_path(const Options& options, std::size_t number, const PassChoice& pass);

/// What `tondo render` does: from input files and settings to output files.
class TONDO_API RenderJob {
public:
    /// Checks the settings and the outputs that they ask for, and then loads the scene.
    RenderJob(const std::vector<std::filesystem::path>& inputs, std::span<const Setting> settings);
    RenderJob(RenderJob&&) noexcept;
    RenderJob& operator=(RenderJob&&) noexcept;
    ~RenderJob();

    const Options& options() const;
    /// What loading had to leave out or guess.
    const std::vector<std::string>& warnings() const;

    /// Those of the scene and those of the options; and those that the models name but lack.
    std::vector<std::filesystem::path> files_read() const;
    const std::vector<std::string>& missing_files() const;
    /// Of the first input.
    const Transform& world_from_file() const;

    /// Renders each view, and writes each of its passes. A view is written while the next one is rendered. If
    /// `monitor` ends a ray-traced render, the view so far is written, and no later one.
    void run(const ProgressMonitor& monitor = {});

    // The steps of `run`, for several processes to share. A picture is one view of one frame.

    std::size_t picture_count();
    Frame render(std::size_t picture, const ProgressMonitor& monitor = {});
    /// Together these do the same: see `Renderer::most_shares`.
    int most_shares();
    SampledShare sample_share(std::size_t picture, int index, int count, const ProgressMonitor& monitor = {});
    Frame join_shares(std::size_t picture, std::span<const SampledShare> shares);
    /// Whether one job must write all pictures, in order, because they share a file.
    bool writes_in_order() const;
    void write(std::size_t picture, const Frame& frame);
    /// Closes shared files, and writes those that go beside the pictures.
    void finish();

    std::vector<std::filesystem::path> files_written();

    /// The renderer's, with the times taken to `load` and to `encode` and write.
    Stats stats() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// One line: {"milliseconds": {...}, "counts": {...}}
TONDO_API std::string to_json(const Stats& stats);

}  // namespace tondo
