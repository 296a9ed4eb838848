#include <algorithm>
#include <vector>

#include "image/codecs/jpeg.hpp"
#include "image/encode.hpp"
#include "image/over_white.hpp"

namespace tondo {
namespace {

/// Gives libjpeg a buffer to write to, and doubles it when it is full.
struct Destination : jpeg_destination_mgr {
    Buffer<std::uint8_t> bytes;

    Destination() : jpeg_destination_mgr{} {
        init_destination = [](j_compress_ptr codec) { grow(codec); };
        empty_output_buffer = grow;
        term_destination = [](j_compress_ptr codec) {
            auto& self = *static_cast<Destination*>(codec->dest);
            self.bytes.resize(self.bytes.size() - self.free_in_buffer);
        };
    }

    static boolean grow(j_compress_ptr codec) {
        auto& self = *static_cast<Destination*>(codec->dest);
        const std::size_t used = self.bytes.size();
        self.bytes.resize(2 * used + (1 << 16));
        self.next_output_byte = &self.bytes[used];
        self.free_in_buffer = self.bytes.size() - used;
        return TRUE;
    }
};

}  // namespace

Buffer<std::uint8_t> encode_jpeg(const Image<std::uint8_t>& image, int quality) {
    Destination destination;
    JpegSession<jpeg_compress_struct> session;
    jpeg_compress_struct& codec = session.codec();
    jpeg_create_compress(&codec);
    codec.dest = &destination;
    codec.image_width = image.size.width;
    codec.image_height = image.size.height;
    codec.input_components = 4;
    codec.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, quality, TRUE);
    if (quality >= 90) codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;

    jpeg_start_compress(&codec, TRUE);
    std::vector<std::uint8_t> row(4 * static_cast<std::size_t>(image.size.width));
    JSAMPROW row_pointer = row.data();
    for (int y = 0; y < image.size.height; ++y) {
        std::copy_n(image.at(0, y), row.size(), row.begin());
        lay_over_white(row);
        jpeg_write_scanlines(&codec, &row_pointer, 1);
    }
    jpeg_finish_compress(&codec);
    return std::move(destination.bytes);
}

}  // namespace tondo
