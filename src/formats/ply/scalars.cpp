#include "formats/ply/scalars.hpp"

#include <algorithm>

namespace tondo::ply {

ScalarColumns::ScalarColumns(const Element& element, bool is_per_element, const ColorColumns& colors,
                             std::initializer_list<std::optional<std::size_t>> drawn) {
    // Each is copied for every corner where faces have colours of their own.
    constexpr std::size_t most_columns = 64;
    for (std::size_t column = 0; column < element.properties.size() && columns_.size() < most_columns; ++column) {
        const Property& property = element.properties[column];
        if (property.length_type || colors.reads(column) || std::ranges::count(drawn, column) > 0) continue;
        // The spherical harmonics of a Gaussian splat would be most of its file.
        if (property.name.starts_with("f_rest_")) continue;
        columns_.push_back(column);
        properties_.push_back({std::string(property.name), {}, is_per_element});
    }
}

}  // namespace tondo::ply
