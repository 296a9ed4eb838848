#pragma once

#include <span>
#include <vector>

#include "base/fail.hpp"
#include "formats/ply/header.hpp"
#include "formats/text.hpp"
#include "formats/text_scanner.hpp"

namespace tondo::ply {

/// The values of one row, by the index of their property. A `double` holds any that is used exactly.
class Row {
public:
    double value(std::size_t property) const { return values_[property]; }
    std::span<const double> list(std::size_t property) const { return lists_[property]; }

private:
    friend class RowReader;
    std::vector<double> values_;
    std::vector<std::vector<double>> lists_;
};

/// Reads the data that follows the header, an element at a time and in the header's order.
class RowReader {
public:
    RowReader(std::string_view file, const Header& header);

    /// Throws if the rest of the file is too short for `element`. After that, its count is safe to reserve.
    void check_room_for(const Element& element) const;

    /// Calls `take` with each row. The message of any `Error` gets the row's number.
    template <class Take>
    void read(const Element& element, const Take& take) {
        if (element.properties.empty()) return;
        Row row;
        row.values_.resize(element.properties.size());
        row.lists_.resize(element.properties.size());
        std::size_t index = 0;
        try {
            for (; index < element.count; ++index) {
                read_row(element, row);
                take(std::as_const(row));
            }
        } catch (const Error& error) {
            fail("{} {} of {}: {}", printable(element.name), index, element.count, error.what());
        }
    }

    /// Whether anything but white space is unread.
    bool has_more() const { return !TextScanner(file_, position()).at_end(); }

private:
    std::size_t position() const { return encoding_ == Encoding::text ? text_.position() : binary_position_; }
    void read_row(const Element& element, Row& row);
    template <Encoding encoding>
    void read_properties(const Element& element, Row& row);
    template <Encoding encoding>
    void read_values(Type type, std::span<double> values);

    std::string_view file_;
    Encoding encoding_;
    TextScanner text_;
    std::size_t binary_position_;
};

}  // namespace tondo::ply
