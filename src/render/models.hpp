#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "formats/read_options.hpp"
#include "render/scene_file.hpp"

namespace tondo {

/// `source.format`, or else what the extension names.
std::optional<ModelFormat> format_of(const ModelSource& source);

/// Throws `UsageError` if the asset root is no folder.
ReadOptions read_options_of(const Options& options);

/// For a warning, under `Options::strict`.
[[noreturn]] void fail_strictly(const std::string& warning);

/// Reads models of any format into valid scenes, following scene files to the models that they place.
class ModelReader {
public:
    explicit ModelReader(const Options& options);

    Scene read(const ModelSource& source);
    Scene assemble(const SceneFile& file);

    /// Each that was read so far.
    const std::vector<std::filesystem::path>& files() const { return files_; }
    /// The names that models gave, of files that were not found.
    const std::set<std::string>& missing_files() const { return missing_files_; }

    /// Throws `Error` if the scene has more triangles or larger textures than the options allow.
    void check_limits(const Scene& scene) const;

private:
    ReadOptions options_;
    std::uint64_t most_elements_;
    std::set<std::string> missing_files_;
    std::vector<std::filesystem::path> files_;
    std::vector<std::filesystem::path> open_scene_files_;
};

}  // namespace tondo
