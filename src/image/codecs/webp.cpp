#include <webp/decode.h>
#include <webp/encode.h>

#include <memory>

#include "base/fail.hpp"
#include "image/codecs/decoders.hpp"
#include "image/encode.hpp"

namespace tondo {

static_assert(largest_webp_side == WEBP_MAX_DIMENSION);

ImageHeader read_webp_header(std::span<const std::uint8_t> file) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data(), file.size(), &features) != VP8_STATUS_OK) {
        fail("the header is damaged or cut short");
    }
    if (features.has_animation) fail("an animation cannot be used as an image");
    const Size size = checked_image_size(features.width, features.height);
    return {.size = size, .has_alpha = features.has_alpha != 0, .decode_cost = 30.0 * file.size() + 4.0 * size.area()};
}

void decode_webp(std::span<const std::uint8_t> file, const RowSink& sink) {
    const ImageHeader header = read_webp_header(file);
    Image<std::uint8_t> image(header.size, 4);
    if (!WebPDecodeRGBAInto(file.data(), file.size(), image.values.data(), image.values.size(), 4 * image.size.width)) {
        fail("the pixels are damaged or cut short");
    }
    for (int y = 0; y < image.size.height; ++y) {
        // A lossless file may store alpha that its header disowns.
        if (!header.has_alpha) {
            for (int x = 0; x < image.size.width; ++x) image.at(x, y)[3] = 255;
        }
        sink(y, {image.at(0, y), image.at(0, y + 1)});
    }
}

Buffer<std::uint8_t> encode_webp(const Image<std::uint8_t>& image, int quality) {
    WebPConfig config;
    WebPPicture picture;
    WebPMemoryWriter writer;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) fail("libwebp is not the version that was built for");
    WebPMemoryWriterInit(&writer);
    const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> picture_owner(&picture, WebPPictureFree);
    const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> writer_owner(&writer,
                                                                                           WebPMemoryWriterClear);

    // Both efforts run from fast to small; these are near the fast end.
    config.quality = static_cast<float>(quality);
    config.method = 2;
    if (quality == 100) WebPConfigLosslessPreset(&config, 1);

    picture.width = image.size.width;
    picture.height = image.size.height;
    picture.use_argb = config.lossless;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &writer;
    if (!WebPPictureImportRGBA(&picture, image.values.data(), 4 * image.size.width) || !WebPEncode(&config, &picture)) {
        fail("libwebp could not encode the picture (error {})", static_cast<int>(picture.error_code));
    }
    return {writer.mem, writer.mem + writer.size};
}

}  // namespace tondo
