#pragma once

#include <optional>
#include <string_view>

#include "tondo/memory.hpp"

namespace tondo::gltf {

/// The parts of a file. Both point into it.
struct Container {
    std::string_view json;
    std::optional<SharedBytes> binary;
};

/// Splits binary glTF, known by its first bytes, into its chunks. Any other file is all JSON.
Container open_container(const SharedBytes& file);

}  // namespace tondo::gltf
