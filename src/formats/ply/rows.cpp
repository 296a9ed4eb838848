#include "formats/ply/rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/large_vectors.hpp"

namespace tondo::ply {
namespace {

/// Calls `visit` with a zero of the C++ type that stores `type`.
template <class Visit>
[[gnu::always_inline]] inline auto with_stored_type(Type type, const Visit& visit) {
    switch (type) {
        case Type::int8:
            return visit(std::int8_t{});
        case Type::uint8:
            return visit(std::uint8_t{});
        case Type::int16:
            return visit(std::int16_t{});
        case Type::uint16:
            return visit(std::uint16_t{});
        case Type::int32:
            return visit(std::int32_t{});
        case Type::uint32:
            return visit(std::uint32_t{});
        case Type::int64:
            return visit(std::int64_t{});
        case Type::uint64:
            return visit(std::uint64_t{});
        case Type::float32:
            return visit(float{});
        default:
            return visit(double{});
    }
}

/// The fewest bytes that a value can take. In text that is a digit and a space.
std::size_t least_size(Type type, Encoding encoding) {
    return encoding == Encoding::text ? 2 : with_stored_type(type, [](auto stored) { return sizeof stored; });
}

template <class Stored, Encoding encoding>
Stored load(const char* address) {
    std::array<char, sizeof(Stored)> bytes;
    std::memcpy(bytes.data(), address, bytes.size());
    if constexpr (encoding == Encoding::big_endian) std::ranges::reverse(bytes);
    return std::bit_cast<Stored>(bytes);
}

}  // namespace

RowReader::RowReader(std::string_view file, const Header& header)
    : file_(file), encoding_(header.encoding), text_(file, header.size), binary_position_(header.size) {}

void RowReader::check_room_for(const Element& element) const {
    std::size_t row_size = 0;
    for (const Property& property : element.properties) {
        row_size += least_size(property.length_type.value_or(property.type), encoding_);
    }
    const std::size_t left = file_.size() - position();
    const std::size_t missing_line_break = encoding_ == Encoding::text ? 1 : 0;
    if (row_size > 0 && element.count > (left + missing_line_break) / row_size) {
        fail("the file is shorter than its header says: {} bytes are left for {} rows of element {}", left,
             element.count, excerpt(element.name));
    }
}

bool RowReader::has_lists(const Element& element) {
    return std::ranges::any_of(element.properties,
                               [](const Property& property) { return property.length_type.has_value(); });
}

std::size_t RowReader::read_triangles(const Element& element, std::size_t vertex_count, Indices& corners) {
    if (element.properties.size() != 1) return 0;
    if (encoding_ == Encoding::text) return read_triangle_lines(text_, element.count, vertex_count, corners);
    const Property& list = element.properties[0];
    const bool is_usual = encoding_ == Encoding::little_endian && least_size(*list.length_type, encoding_) == 1 &&
                          (list.type == Type::int32 || list.type == Type::uint32);
    if (!is_usual) return 0;

    constexpr std::size_t row_size = 1 + 3 * sizeof(std::uint32_t);
    const std::size_t most = std::min(element.count, (file_.size() - binary_position_) / row_size);
    corners = large_vector<std::uint32_t>(3 * most);
    std::size_t count = 0;
    for (; count < most; ++count) {
        const char* const row = file_.data() + binary_position_ + count * row_size;
        const auto [a, b, c] = load<std::array<std::uint32_t, 3>, Encoding::little_endian>(row + 1);
        if (*row != 3 || std::max({a, b, c}) >= vertex_count) break;
        std::memcpy(&corners[3 * count], row + 1, row_size - 1);
    }
    corners.resize(3 * count);
    binary_position_ += count * row_size;
    return count;
}

template <Encoding encoding>
[[gnu::always_inline]] inline void RowReader::read_values(Type type, std::span<double> values) {
    if constexpr (encoding == Encoding::text) {
        for (double& value : values) value = text_.number();
    } else {
        with_stored_type(type, [&]<class Stored>(Stored) {
            if (values.size() * sizeof(Stored) > file_.size() - binary_position_) fail("the file ends within it");
            for (double& value : values) {
                value = static_cast<double>(load<Stored, encoding>(file_.data() + binary_position_));
                binary_position_ += sizeof(Stored);
            }
        });
    }
}

template <Encoding encoding>
void RowReader::read_properties(const Element& element, Row& row) {
    for (std::size_t index = 0; index < element.properties.size(); ++index) {
        const Property& property = element.properties[index];
        read_values<encoding>(property.length_type.value_or(property.type), std::span(&row.values_[index], 1));
        if (!property.length_type) continue;

        const double length = row.values_[index];
        if (!(length >= 0) || length != std::floor(length)) fail("{} is not the length of a list", length);
        if (length > static_cast<double>(file_.size() - position()))
            fail("the file ends within its list of {} values", length);
        row.lists_[index].resize(static_cast<std::size_t>(length));
        read_values<encoding>(property.type, row.lists_[index]);
    }
}

void RowReader::read_row(const Element& element, Row& row) {
    if (encoding_ == Encoding::little_endian) {
        read_properties<Encoding::little_endian>(element, row);
    } else if (encoding_ == Encoding::big_endian) {
        read_properties<Encoding::big_endian>(element, row);
    } else {
        read_properties<Encoding::text>(element, row);
        // This is what shows that a count or a property in the header is wrong.
        if (!text_.at_line_end()) text_.fail("its values do not match the properties in the header");
    }
}

}  // namespace tondo::ply
