#pragma once

#include <string>

#include "vector/fills.hpp"

namespace tondo {

/// What a figure shows, from the back to the front.
struct Drawing {
    /// RGBA: one pixel for a plain colour, or a whole picture. Empty for none.
    Image<std::uint8_t> backdrop;
    std::vector<Fill> fills;
    std::vector<Segment> lines;
    double line_width = 0;
};

/// The fills of an object are in groups that have its name as their title.
std::string write_svg(const Drawing& drawing, const PreparedScene& scene, const View& view);

/// Any bytes as the text of an XML element. What XML cannot hold becomes U+FFFD.
std::string xml_text(std::string_view bytes, std::size_t most_letters = SIZE_MAX);

}  // namespace tondo
