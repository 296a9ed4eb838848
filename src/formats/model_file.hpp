#pragma once

// What the readers of every format have in common.

#include <filesystem>
#include <functional>

#include "formats/bytes.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// Reads the file, has `parse` make a scene of it, and validates that. Puts the file's name before each error and
/// warning.
Scene read_model_file(const std::filesystem::path& path, const std::function<Scene(const SharedBytes&)>& parse);

/// Throws `Error` unless the header is that of an image which a texture can use.
void check_texture_file(Bytes file);

}  // namespace tondo
