#include "image/codecs/gif.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>

#include "base/fail.hpp"

namespace tondo {
namespace {

int append_gif_bytes(GifFileType* file, const GifByteType* bytes, int count) {
    try {
        auto& encoded = *static_cast<Buffer<std::uint8_t>*>(file->UserData);
        encoded.resize(encoded.size() + count);
        std::copy_n(bytes, count, encoded.end() - count);
        return count;
    } catch (const std::bad_alloc&) {
        return 0;
    }
}

/// The first and last pixel that differ, along each axis; one pixel if none does.
std::pair<Vec2<int>, Vec2<int>> changed_rectangle(const Image<std::uint8_t>& before, const Image<std::uint8_t>& after) {
    const auto [width, height] = after.size;
    if (before.empty()) return {{0, 0}, {width - 1, height - 1}};
    Vec2<int> low{width, height};
    Vec2<int> high{0, 0};
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* const old_row = before.at(0, y);
        const std::uint8_t* const row = after.at(0, y);
        const auto first = static_cast<int>(std::mismatch(row, row + width, old_row).first - row);
        if (first == width) continue;
        int last = width - 1;
        while (row[last] == old_row[last]) --last;
        low = {std::min(low.x, first), std::min(low.y, y)};
        high = {std::max(high.x, last), y};
    }
    return {low.x == width ? high : low, high};
}

}  // namespace

GifEncoder::GifEncoder(Size size, const Palette& palette, bool loops)
    : file_(EGifOpen(&bytes_, append_gif_bytes, nullptr), [](GifFileType* file) { EGifCloseFile(file, nullptr); }) {
    if (!file_) throw std::bad_alloc();
    std::array<GifColorType, largest_palette> colors{};
    for (std::size_t index = 0; index < palette.size(); ++index) {
        const auto [red, green, blue, alpha] = std::bit_cast<Vec4<std::uint8_t>>(palette[index]);
        colors[index] = {red, green, blue};
    }
    const int bits = GifBitSize(static_cast<int>(palette.size()));
    const ColorMapObject map{.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors.data()};
    EGifSetGifVersion(file_.get(), true);
    check(EGifPutScreenDesc(file_.get(), size.width, size.height, 8, 0, &map));
    if (!loops) return;
    constexpr std::array<std::uint8_t, 3> for_ever{1, 0, 0};
    check(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(file_.get(), 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(file_.get(), for_ever.size(), for_ever.data()));
    check(EGifPutExtensionTrailer(file_.get()));
}

GifEncoder::~GifEncoder() = default;

void GifEncoder::check(int status) const {
    if (status == GIF_ERROR) fail("the GIF could not be encoded: error {} of giflib", file_->Error);
}

void GifEncoder::add(Image<std::uint8_t> indices, int delay) {
    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = delay, .TransparentColor = NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> packed{};
    EGifGCBToExtension(&control, packed.data());
    check(EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()));

    const auto [low, high] = changed_rectangle(shown_, indices);
    const int width = high.x - low.x + 1;
    check(EGifPutImageDesc(file_.get(), low.x, low.y, width, high.y - low.y + 1, false, nullptr));
    for (int y = low.y; y <= high.y; ++y) check(EGifPutLine(file_.get(), indices.at(low.x, y), width));
    shown_ = std::move(indices);
}

void GifEncoder::finish() {
    if (EGifCloseFile(file_.release(), nullptr) == GIF_ERROR) fail("the GIF could not be finished");
}

Buffer<std::uint8_t> encode_gif(const IndexedImage& image) {
    GifEncoder encoder(image.indices.size, image.palette, false);
    encoder.add(image.indices, 0);
    encoder.finish();
    return encoder.take_bytes();
}

}  // namespace tondo
