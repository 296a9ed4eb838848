#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace tondo::ply {

enum class Encoding : std::uint8_t { text, little_endian, big_endian };
enum class Type : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

struct Property {
    std::string_view name;
    Type type;
    std::optional<Type> length_type;  ///< Only a list has one.
};

/// A table of the file: `count` rows of `properties`.
struct Element {
    std::string_view name;
    std::size_t count = 0;
    std::vector<Property> properties;

    /// The index of the single value, or of the list, that has one of `names` in any letter case.
    std::optional<std::size_t> find_value(std::initializer_list<std::string_view> names) const;
    std::optional<std::size_t> find_list(std::initializer_list<std::string_view> names) const;
};

/// Its names point into the file.
struct Header {
    Encoding encoding = Encoding::text;
    std::vector<Element> elements;
    std::vector<std::string_view> texture_files;
    std::size_t size = 0;  ///< In bytes, with its last line break.
};

Header read_header(std::string_view file);

}  // namespace tondo::ply
