#pragma once

#include <optional>
#include <vector>

#include "formats/ply/rows.hpp"
#include "tondo/vector.hpp"

namespace tondo::ply {

/// Gathers the colours of an element's rows, if it has any.
class ColorColumns {
public:
    explicit ColorColumns(const Element& element);

    bool reads(std::size_t column) const {
        return red_ && (column == red_ || column == green_ || column == blue_ || column == alpha_);
    }

    void add(const Row& row) {
        if (!red_) return;
        const Vec4d color{row.value(*red_), row.value(*green_), row.value(*blue_), alpha_ ? row.value(*alpha_) : 0};
        colors_.push_back(convert<float>(color));
    }

    /// Linear RGBA, one a row; or none.
    std::vector<Vec4f> take();

private:
    std::optional<std::size_t> red_, green_, blue_, alpha_;
    Type color_type_ = Type::uint8;
    Type alpha_type_ = Type::uint8;
    std::vector<Vec4f> colors_;
};

}  // namespace tondo::ply
