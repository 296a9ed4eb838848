#pragma once

#include "formats/any_format.hpp"
#include "fuzzer.hpp"
#include "scene/pose.hpp"

namespace tondo::fuzz {

/// It reads nothing from the disk, and keeps well within a fuzzer's memory.
inline ModelFile file_of(const std::string& input) {
    return {"-", bytes_of(input), {.reads_assets = false, .decompressed_bytes = 1 << 24, .texture_bytes = 1 << 20}};
}

inline void read_and_pose(const std::string& input, ModelFormat format) {
    const Scene scene = read_model(file_of(input), format).scene;
    posed_bounds(scene, pose_scene(scene, 0.5));
}

}  // namespace tondo::fuzz
