#pragma once

#include "tondo/options.hpp"

namespace tondo {

/// Whether the picture comes from rays that the camera sends. Otherwise it comes from projected triangles.
constexpr bool traces_from_eye(Mode mode) {
    return mode != Mode::raster && mode != Mode::radiosity && mode != Mode::vector;
}

/// Whether light is found by rays.
constexpr bool traces_light(Mode mode) { return traces_from_eye(mode) || mode == Mode::radiosity; }

}  // namespace tondo
