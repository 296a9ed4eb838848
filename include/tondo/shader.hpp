#pragma once

#include <filesystem>
#include <string>

#include "tondo/api.hpp"

namespace tondo {

/// GLSL text. Without a #version line it is taken to be version 330.
struct TONDO_API ShaderSource {
    std::string text;
    std::string name = "shader";  ///< What messages call it.

    static ShaderSource read(const std::filesystem::path& path);
};

}  // namespace tondo
