#pragma once

#include <filesystem>
#include <vector>

#include "render/scene_file.hpp"

namespace tondo {

/// `source.format`, or else what the extension names.
std::optional<ModelFormat> format_of(const ModelSource& source);

/// The name of the file, less its extension.
std::string model_name(const std::filesystem::path& path);

/// Reads models of any format into valid scenes, following scene files to the models that they place.
class ModelReader {
public:
    Scene read(const ModelSource& source);
    Scene assemble(const SceneFile& file);

    /// Each that was read so far.
    const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    std::vector<std::filesystem::path> files_;
    std::vector<std::filesystem::path> open_scene_files_;
};

}  // namespace tondo
