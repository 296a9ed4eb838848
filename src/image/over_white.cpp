#include "image/over_white.hpp"

#include "math/color.hpp"

namespace tondo {
namespace {

template <class Int>
TONDO_KERNEL void whiten_pixels(std::uint8_t* bytes) {
    std::array<std::uint8_t, sizeof(Int)> copy;
    std::memcpy(copy.data(), bytes, copy.size());
    const auto rgba = std::bit_cast<Int>(copy);
    const auto alpha = to_float(rgba >> 24 & 255) * (1.F / 255);
    const auto blend = [&](int shift) { return 255 - round_to_int(to_float(~rgba >> shift & 255) * alpha); };
    const Int opaque = pack_bytes(blend(0), blend(8), blend(16), Int(255));
    std::memcpy(bytes, &opaque, sizeof opaque);
}

}  // namespace

void lay_over_white(std::span<std::uint8_t> rgba) {
    for (; rgba.size() >= sizeof(Ints); rgba = rgba.subspan(sizeof(Ints))) whiten_pixels<Ints>(rgba.data());
    for (; !rgba.empty(); rgba = rgba.subspan(4)) whiten_pixels<std::int32_t>(rgba.data());
}

}  // namespace tondo
