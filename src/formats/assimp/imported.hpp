#pragma once

// What the process that runs Assimp hands back.

#include <string>
#include <string_view>
#include <vector>

#include "formats/classic_material.hpp"

namespace tondo::assimp {

struct EmbeddedImage {
    std::string name;
    std::string bytes;
};

struct Imported {
    Scene scene;  ///< Without images or materials. Its primitives name `materials`.
    std::vector<ClassicMaterial> materials;
    std::vector<EmbeddedImage> images;
};

std::string pack(Imported& imported);
Imported unpack(std::string_view bytes);

}  // namespace tondo::assimp
