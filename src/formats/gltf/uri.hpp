#pragma once

#include <string_view>

#include "formats/asset_folder.hpp"

namespace tondo::gltf {

bool is_data_uri(std::string_view uri);

/// The bytes of a data URI, or of the local file that a URI names. Any other scheme is an `Error`.
SharedBytes read_uri(std::string_view uri, AssetFolder& assets);

}  // namespace tondo::gltf
