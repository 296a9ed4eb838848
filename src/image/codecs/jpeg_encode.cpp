// Threads encode bands of rows as files of their own. A restart marker makes a decoder forget all that went before, so
// the bands' scans, with one between each two, are the scan of the whole picture (ITU-T T.81, B.2.1).

#include <algorithm>
#include <vector>

#include "base/fail.hpp"
#include "base/parallel.hpp"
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
        self.bytes.resize(2 * used + (1 << 14));
        self.next_output_byte = &self.bytes[used];
        self.free_in_buffer = self.bytes.size() - used;
        return TRUE;
    }
};

/// A multiple of the height of a row of blocks, and few enough blocks for a restart interval at the greatest width.
constexpr int band_rows = 48;

Buffer<std::uint8_t> encode_band(const Image<std::uint8_t>& image, int first_row, int quality) {
    const int rows = std::min(band_rows, image.size.height - first_row);
    Destination destination;
    JpegSession<jpeg_compress_struct> session;
    jpeg_compress_struct& codec = session.codec();
    jpeg_create_compress(&codec);
    codec.dest = &destination;
    codec.image_width = image.size.width;
    codec.image_height = rows;
    codec.input_components = 4;
    codec.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, quality, TRUE);
    if (quality >= 90) codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
    codec.restart_in_rows = band_rows / (DCTSIZE * codec.comp_info[0].v_samp_factor);

    jpeg_start_compress(&codec, TRUE);
    std::vector<std::uint8_t> row(4 * static_cast<std::size_t>(image.size.width));
    JSAMPROW row_pointer = row.data();
    for (int y = first_row; y < first_row + rows; ++y) {
        std::copy_n(image.at(0, y), row.size(), row.begin());
        lay_over_white(row);
        jpeg_write_scanlines(&codec, &row_pointer, 1);
    }
    jpeg_finish_compress(&codec);
    return std::move(destination.bytes);
}

struct Segment {
    std::size_t start;  ///< Of its marker.
    std::size_t end;
};

Segment find_segment(const Buffer<std::uint8_t>& file, std::uint8_t marker) {
    Segment segment{0, 2};
    while (file[segment.start + 1] != marker)
        segment = {segment.end, segment.end + 2 + (file[segment.end + 2] << 8U | file[segment.end + 3])};
    return segment;
}

}  // namespace

Buffer<std::uint8_t> encode_jpeg(const Image<std::uint8_t>& image, int quality) {
    constexpr std::uint8_t start_of_frame = 0xC0;
    constexpr std::uint8_t start_of_scan = 0xDA;
    const int height = image.size.height;
    if (height > JPEG_MAX_DIMENSION) fail("a JPEG holds at most {} rows", JPEG_MAX_DIMENSION);
    std::vector<Buffer<std::uint8_t>> bands((height + band_rows - 1) / band_rows);
    parallel_for(bands.size(), [&](std::size_t band) {
        bands[band] = encode_band(image, static_cast<int>(band) * band_rows, quality);
    });

    Buffer<std::uint8_t> file = std::move(bands.front());
    std::uint8_t* const stated_height = &file[find_segment(file, start_of_frame).start + 5];
    stated_height[0] = static_cast<std::uint8_t>(height >> 8);
    stated_height[1] = static_cast<std::uint8_t>(height);
    const std::size_t header_size = find_segment(file, start_of_scan).end;
    for (std::size_t band = 1; band < bands.size(); ++band) {
        // In place of the marker that ended the band before.
        file.back() = static_cast<std::uint8_t>(JPEG_RST0 + (band - 1) % 8);
        file.insert(file.end(), &bands[band][header_size], bands[band].data() + bands[band].size());
    }
    return file;
}

}  // namespace tondo
