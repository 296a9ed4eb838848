#include "formats/texture_limit.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "image/decode.hpp"

namespace tondo {

Size size_of(const TextureImage& image) {
    return image.encoded.bytes.empty() ? image.pixels.size : read_image_header(image.encoded.bytes).size;
}

void TextureLimit::add(Size size) {
    if (std::max(size.width, size.height) > side_) {
        fail("a texture is {}x{}, above the limit of {} a side (--max-texture-size)", size.width, size.height, side_);
    }
    spent_ += 4 * size.area();
    if (spent_ > bytes_)
        fail("the textures decode to more than {} MiB (--max-texture-memory)", bytes_ / limits::mebibyte);
}

}  // namespace tondo
