#pragma once

// The transforms.json of NeRF data sets. docs/data-sets.md describes it.

#include "tondo/options.hpp"

namespace tondo {

struct ShotRecord {
    Camera camera;
    std::size_t view = 0;
    std::optional<double> time;
    std::vector<std::pair<PassChoice, std::filesystem::path>> files;  ///< One for each pass.
};

/// The text of the file at `path`, whose folder the paths in it start from.
std::string transforms_json(const std::filesystem::path& path, std::span<const ShotRecord> shots,
                            const Transform& world_from_file, const Options& options);

}  // namespace tondo
