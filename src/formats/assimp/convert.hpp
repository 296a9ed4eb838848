#pragma once

#include "formats/assimp/imported.hpp"
#include "formats/assimp/library.hpp"

namespace tondo::assimp {

struct Conversion {
    bool is_fbx = false;  ///< Assimp's importers differ in what some values mean.
    int nesting = 0;
    Vec3d origin{0, 0, 0};  ///< What was taken from every vertex.
};

/// Adds to a scene whose up axis and unit are set.
void convert_scene(const aiScene& source, const Conversion& conversion, Imported& imported);

ClassicMaterial convert_material(const aiMaterial& source);

}  // namespace tondo::assimp
