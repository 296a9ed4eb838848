#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tondo/options.hpp"

namespace tondo {

/// A path with fields such as {pass} or {view:03}. Braces that are meant as such are doubled.
class OutputTemplate {
public:
    enum class Field : std::uint8_t { model, view, frame, pass, text };

    struct Values {
        std::string_view model;
        std::size_t view = 0;
        std::size_t frame = 0;
        PassChoice pass = Pass::color;
    };

    /// Throws `UsageError` for a field that is unknown or malformed.
    explicit OutputTemplate(std::string_view pattern);

    bool has(Field field) const;
    /// The deepest folder that holds every path that it expands to; empty for the working folder.
    std::filesystem::path fixed_folder() const;
    std::filesystem::path expand(const Values& values) const;

private:
    struct Piece {
        Field field = Field::text;
        std::string text;
        int digits = 1;
    };

    static Piece parse_field(std::string_view inside);

    std::vector<Piece> pieces_;
};

}  // namespace tondo
