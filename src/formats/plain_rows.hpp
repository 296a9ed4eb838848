#pragma once

// Nearly all of a large text file is rows of one shape, which are parsed in parallel here. Whatever is not of that
// shape, mistakes included, is left to the format's general reader.

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "base/parallel.hpp"
#include "formats/index_lists.hpp"
#include "formats/text_scanner.hpp"

namespace tondo {

/// Where in a text the rows of one section end.
using RowEnds = std::vector<std::size_t>;

/// Cuts what is left of `text` after each `row_end`, and calls `parse(section, worker, ends)` for the pieces in
/// parallel, and then `take(worker, rows)` for each in order, up to `count` rows or the first that `parse` could not
/// read. Moves `text` past those rows, and returns their number.
std::size_t read_sections(TextScanner& text, std::size_t count, std::string_view row_end,
                          const std::function<void(TextScanner, int, RowEnds&)>& parse,
                          const std::function<void(int, std::size_t)>& take);

/// `parse(text, values)` reads one row of `width` values, or returns false. `take` gets whole rows, in order.
template <class Value, class Parse, class Take>
std::size_t read_plain_rows(TextScanner& text, std::size_t count, std::size_t width, std::string_view row_end,
                            const Parse& parse, const Take& take) {
    std::vector<std::vector<Value>> values(thread_count());
    const auto parse_section = [&](const TextScanner& start, int worker, RowEnds& ends) __attribute__((flatten)) {
        TextScanner section = start;
        std::vector<Value>& own = values[worker];
        for (std::size_t size = 0;; size += width) {
            if (own.size() < size + width) own.resize(2 * (size + width));
            if (!parse(section, &own[size])) return;
            ends.push_back(section.position());
        }
    };
    return read_sections(text, count, row_end, parse_section, [&](int worker, std::size_t rows) {
        take(std::span<const Value>(values[worker]).first(rows * width));
    });
}

/// Lines of `width` numbers.
std::size_t read_number_lines(TextScanner& text, std::size_t count, std::size_t width,
                              const std::function<void(std::span<const double>)>& take);

/// Lines of a 3 and three indices below `vertex_count`, which are added to `corners`.
std::size_t read_triangle_lines(TextScanner& text, std::size_t count, std::size_t vertex_count, Indices& corners);

}  // namespace tondo
