#pragma once

#include <vector>

#include "tondo/options.hpp"

namespace tondo {

struct Views {
    std::vector<Camera> cameras;  ///< At least one.
    Size size;                    ///< Of the pictures that they are for.
};

enum class ViewSize : std::uint8_t {
    from_options,
    from_file,  ///< That of the first frame of a transforms.json, if it gives one.
};

/// Reads `options.views`: a JSON list of eyes and targets, or a NeRF transforms.json.
Views read_views(const Options& options, ViewSize size = ViewSize::from_options);

}  // namespace tondo
