#pragma once

#include <span>
#include <vector>

#include "base/fail.hpp"
#include "formats/plain_rows.hpp"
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

    /// Reads rows for as long as they hold nothing but the corners of a triangle, and returns how many did.
    std::size_t read_triangles(const Element& element, std::size_t vertex_count, Indices& corners);

    /// Calls `take` with each row from `index` on. The message of any `Error` gets the row's number.
    template <class Take>
    void read(const Element& element, const Take& take, std::size_t index = 0) {
        if (element.properties.empty()) return;
        Row row;
        row.values_.resize(element.properties.size());
        row.lists_.resize(element.properties.size());
        try {
            if (encoding_ == Encoding::text && !has_lists(element)) {
                read_number_lines(text_, element.count - index, row.values_.size(),
                                  [&](std::span<const double> values) {
                                      for (std::size_t at = 0; at < values.size(); ++index) {
                                          for (double& value : row.values_) value = values[at++];
                                          take(std::as_const(row));
                                      }
                                  });
            }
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
    static bool has_lists(const Element& element);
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
