#pragma once

#include <cstdint>
#include <string>

#include "tondo/load.hpp"

namespace tondo {

enum class InfoForm : std::uint8_t { text, json };

/// What `tondo info` prints: counts, bounds, materials, textures, animations, cameras and missing files.
TONDO_API std::string describe(const LoadedScene& loaded, InfoForm form);

}  // namespace tondo
