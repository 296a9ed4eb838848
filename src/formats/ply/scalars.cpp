#include "formats/ply/scalars.hpp"

#include <algorithm>
#include <array>

namespace tondo::ply {
namespace {

/// Each is copied for every corner where faces have colours of their own.
constexpr std::size_t most_scalar_columns = 64;

bool is_for_drawing(std::string_view name) {
    constexpr std::array<std::string_view, 16> names{"x",         "y",         "z",       "nx",     "ny",   "nz",
                                                     "s",         "t",         "red",     "green",  "blue", "alpha",
                                                     "texture_u", "texture_v", "vertex1", "vertex2"};
    // The spherical harmonics of a Gaussian splat would be most of its file.
    return name.starts_with("f_rest_") ||
           std::ranges::any_of(names, [&](std::string_view known) { return equal_ignoring_case(name, known); });
}

}  // namespace

ScalarColumns::ScalarColumns(const Element& element, bool is_per_element) {
    const bool has_uvs = element.find_value({"s"}) && element.find_value({"t"});
    for (std::size_t column = 0; column < element.properties.size() && columns_.size() < most_scalar_columns;
         ++column) {
        const Property& property = element.properties[column];
        const bool is_time = property.name == "t" && !has_uvs;
        if (property.length_type || (is_for_drawing(property.name) && !is_time)) continue;
        columns_.push_back(column);
        properties_.push_back({std::string(property.name), {}, is_per_element});
    }
}

}  // namespace tondo::ply
