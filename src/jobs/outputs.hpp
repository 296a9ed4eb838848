#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "base/files.hpp"
#include "jobs/output_template.hpp"
#include "tondo/frame.hpp"

namespace tondo {

/// Where the pictures of one scene go, and in what format.
class Outputs {
public:
    /// Throws `UsageError` if there is no output, or if its format cannot hold a pass.
    Outputs(const Options& options, std::string model);

    /// Throws `UsageError` if two pictures of so many views would share a path, or if one would replace an input.
    void check_paths(std::size_t views, std::span<const std::filesystem::path> inputs) const;

    FileFormat format() const { return format_; }

    /// Writes each pass. Views come in order.
    void write(std::size_t view, const Frame& frame);
    /// After the last view.
    void finish();

private:
    std::filesystem::path path_of(std::size_t view, const PassChoice& pass) const;
    /// Whether raw frames of all views go back to back into one file or pipe.
    bool is_stream() const;

    /// Whether all passes of a view go into one EXR file.
    bool has_layers() const;

    Options options_;
    std::vector<PassChoice> passes_;
    std::string model_;
    OutputTemplate template_;
    FileFormat format_;
    std::map<std::filesystem::path, OutputFile> streams_;
};

}  // namespace tondo
