#pragma once

#include <map>
#include <string>
#include <string_view>

#include "formats/classic_material.hpp"

namespace tondo::obj {

using MaterialsByName = std::map<std::string, ClassicMaterial, std::less<>>;

/// Adds the materials of an MTL file. Lines that mean nothing to it are skipped, and never quoted, so that a model
/// learns nothing of a file that it names as a library.
void read_mtl(std::string_view text, MaterialsByName& materials);

}  // namespace tondo::obj
