#include "image/decode.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/png.hpp"
#include "math/srgb.hpp"

namespace tondo {
namespace {

/// A format has either eight-bit rows or floats.
struct Decoder {
    std::string_view name;
    std::size_t signature_offset;
    std::string_view signature;
    ImageHeader (*read_header)(std::span<const std::uint8_t>);
    void (*decode_rows)(std::span<const std::uint8_t>, const RowSink&);
    Image<float> (*decode_floats)(std::span<const std::uint8_t>);
};

constexpr std::array<Decoder, 6> decoders{{
    {"PNG", 0, png::signature, read_png_header, decode_png, nullptr},
    {"JPEG", 0, "\xFF\xD8\xFF", read_jpeg_header, decode_jpeg, nullptr},
    {"WebP", 8, "WEBP", read_webp_header, decode_webp, nullptr},
    {"BMP", 0, "BM", read_bmp_header, decode_bmp, nullptr},
    {"Radiance HDR", 0, "#?", read_hdr_header, nullptr, decode_hdr},
    {"OpenEXR", 0, exr_signature, read_exr_header, nullptr, decode_exr},
}};

constexpr Decoder tga_decoder{"TGA", 0, "", read_tga_header, decode_tga, nullptr};

/// The names and signatures of formats that models use, and that cannot be read.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> unsupported_formats{{
    {"KTX2", "\xABKTX 20"},
    {"KTX", "\xABKTX 11"},
    {"DDS", "DDS "},
    {"GIF", "GIF8"},
    {"TIFF", "II*"},
    {"TIFF", std::string_view("MM\0*", 4)},
    {"Photoshop", "8BPS"},
}};

const Decoder& decoder_for(std::span<const std::uint8_t> file) {
    if (file.empty()) fail("the image is empty");
    const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
    for (const Decoder& decoder : decoders) {
        if (text.substr(std::min(decoder.signature_offset, text.size())).starts_with(decoder.signature)) return decoder;
    }
    if (is_tga(file)) return tga_decoder;
    for (const auto& [name, signature] : unsupported_formats) {
        if (text.starts_with(signature)) fail("it is a {} image, which is not supported", name);
    }
    fail("not a PNG, JPEG, WebP, TGA, BMP, Radiance HDR or OpenEXR image");
}

Image<float> decode_srgb_as_linear(std::span<const std::uint8_t> file) {
    const std::vector<float> linear = linear_from_codes(UINT8_MAX);

    Image<float> image(read_image_header(file).size, 3);
    decode_rows(file, [&](int y, std::span<const std::uint8_t> rgba) {
        for (int x = 0; x < image.size.width; ++x) {
            for (int channel = 0; channel < 3; ++channel) image.at(x, y)[channel] = linear[rgba[4 * x + channel]];
        }
    });
    return image;
}

}  // namespace

Size checked_image_size(std::int64_t width, std::int64_t height) {
    if (std::min(width, height) < 1 || std::max(width, height) > limits::texture_side) {
        fail("the size is {}x{}, but each side must be from 1 to {}", width, height, limits::texture_side);
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

ImageHeader read_image_header(std::span<const std::uint8_t> file) {
    const Decoder& decoder = decoder_for(file);
    return within(decoder.name, [&] { return decoder.read_header(file); });
}

void decode_rows(std::span<const std::uint8_t> file, const RowSink& sink) {
    const Decoder& decoder = decoder_for(file);
    if (!decoder.decode_rows) fail("a PNG, JPEG, WebP, TGA or BMP image is needed here, not {}", decoder.name);
    within(decoder.name, [&] { decoder.decode_rows(file, sink); });
}

Image<std::uint8_t> decode_image(std::span<const std::uint8_t> file) {
    Image<std::uint8_t> image(read_image_header(file).size, 4);
    decode_rows(file, [&](int y, std::span<const std::uint8_t> rgba) { std::ranges::copy(rgba, image.at(0, y)); });
    return image;
}

Image<float> decode_linear(std::span<const std::uint8_t> file) {
    const Decoder& decoder = decoder_for(file);
    if (!decoder.decode_floats) return decode_srgb_as_linear(file);
    return within(decoder.name, [&] { return decoder.decode_floats(file); });
}

}  // namespace tondo
