#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "base/limits.hpp"

namespace tondo {

/// What a model may reach and claim. options.def says what each means, and has the defaults that users get.
struct ReadOptions {
    bool reads_assets = true;
    std::filesystem::path asset_root;  ///< Empty for none but the model's own folders.
    std::optional<std::uint64_t> decompressed_bytes;
    int texture_side = limits::texture_side;
    std::uint64_t texture_bytes = UINT64_MAX;
    int nesting = limits::nesting;
};

}  // namespace tondo
