#include <algorithm>
#include <cstring>

#include "base/fail.hpp"
#include "image/codecs/png.hpp"

namespace tondo::png {
namespace {

// A pixel depends on the one to its left, so the only bytes that can be worked on together are its own: up to eight.
// Lanes past the pixel's end hold rubbish, which the next pixel overwrites.
using Bytes = std::uint8_t __attribute__((vector_size(row_padding)));
using Pixel = std::int16_t __attribute__((vector_size(2 * row_padding)));

Pixel load(const std::uint8_t* source) {
    Bytes bytes;
    std::memcpy(&bytes, source, sizeof bytes);
    return __builtin_convertvector(bytes, Pixel);
}

void store(Pixel pixel, std::uint8_t* target) {
    const Bytes bytes = __builtin_convertvector(pixel, Bytes);
    std::memcpy(target, &bytes, sizeof bytes);
}

/// The neighbour nearest to left + above - corner. That is the corner only while it lies in the middle third between
/// the other two, and otherwise the one further from it; comparing with the thirds needs no absolute values.
Pixel predict_paeth(Pixel left, Pixel above, Pixel corner) {
    const Pixel low = left < above ? left : above;
    const Pixel high = left < above ? above : left;
    const Pixel threshold = (3 * corner - above) - left;
    return threshold > low ? (threshold < high ? corner : low) : high;
}

template <class Predict>
void add_predictions(std::size_t pixel_bytes, std::span<const std::uint8_t> filtered, const std::uint8_t* row_above,
                     std::uint8_t* row, Predict predict) {
    Pixel left{};
    Pixel corner{};
    for (std::size_t offset = 0; offset < filtered.size(); offset += pixel_bytes) {
        const Pixel above = load(row_above + offset);
        left = (load(&filtered[offset]) + predict(left, above, corner)) & 0xFF;
        corner = above;
        store(left, row + offset);
    }
}

}  // namespace

void unfilter_row(Filter filter, std::size_t pixel_bytes, std::span<const std::uint8_t> filtered,
                  const std::uint8_t* above, std::uint8_t* row) {
    switch (filter) {
        case Filter::none:
            std::ranges::copy(filtered, row);
            break;
        case Filter::sub:
            add_predictions(pixel_bytes, filtered, above, row, [](Pixel left, Pixel, Pixel) { return left; });
            break;
        case Filter::up:  // no byte depends on its left, so take as many as fit
            add_predictions(sizeof(Bytes), filtered, above, row, [](Pixel, Pixel up, Pixel) { return up; });
            break;
        case Filter::average:
            add_predictions(pixel_bytes, filtered, above, row,
                            [](Pixel left, Pixel up, Pixel) { return (left + up) >> 1; });
            break;
        case Filter::paeth:
            add_predictions(pixel_bytes, filtered, above, row,
                            [](Pixel left, Pixel up, Pixel corner) { return predict_paeth(left, up, corner); });
            break;
        default:
            fail("a row has the unknown filter {}", static_cast<int>(filter));
    }
}

}  // namespace tondo::png
