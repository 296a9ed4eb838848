#include "image/channels.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/png.hpp"

namespace tondo {

Channels Channels::of(const Image<float>& image, bool holds_floats) {
    const std::string_view names = image.channels <= 2 ? "YA" : "RGBA";
    const bool has_straight_alpha = !holds_floats && image.channels % 2 == 0;
    Channels channels{image.size, holds_floats};
    for (int channel = 0; channel < image.channels; ++channel) {
        Buffer<float>& plane = channels.planes[std::string(1, names[channel])];
        plane.resize(image.size.area());
        for (std::size_t pixel = 0; pixel < plane.size(); ++pixel) {
            const std::span values(&image.values[pixel * image.channels], image.channels);
            plane[pixel] = values[channel] * (has_straight_alpha && names[channel] != 'A' ? values.back() : 1);
        }
    }
    return channels;
}

Channels decode_channels(std::span<const std::uint8_t> file) {
    if (as_text(file).starts_with(npy_signature)) return Channels::of(decode_npy(file), true);
    const ImageHeader header = read_image_header(file);
    if (as_text(file).starts_with(exr_signature)) return decode_exr_channels(file);
    if (header.is_float) return Channels::of(decode_linear(file), true);
    if (as_text(file).starts_with(png::signature) && png::read_chunks(file).depth == 16)
        return Channels::of(decode_deep_png(file), false);

    Image<float> image(header.size, 4);
    decode_rows(file, [&](int y, std::span<const std::uint8_t> rgba) {
        std::ranges::transform(rgba, image.at(0, y), [](float level) { return level / 255; });
    });
    return Channels::of(image, false);
}

}  // namespace tondo
