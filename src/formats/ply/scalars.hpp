#pragma once

#include "formats/ply/colors.hpp"
#include "formats/ply/rows.hpp"
#include "tondo/scene.hpp"

namespace tondo::ply {

/// Gathers the columns of an element that hold measurements, such as an intensity: all that have no part in drawing it.
class ScalarColumns {
public:
    ScalarColumns(const Element& element, bool is_per_element, const ColorColumns& colors,
                  std::initializer_list<std::optional<std::size_t>> drawn);

    void add(const Row& row) {
        for (std::size_t index = 0; index < columns_.size(); ++index)
            properties_[index].values.push_back(static_cast<float>(row.value(columns_[index])));
    }
    std::vector<ScalarProperty> take() { return std::move(properties_); }

private:
    std::vector<std::size_t> columns_;
    std::vector<ScalarProperty> properties_;
};

}  // namespace tondo::ply
