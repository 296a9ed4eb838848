#include <deque>

#include "base/fail.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/jpeg.hpp"

namespace tondo {
namespace {

/// Each scan of a progressive file walks the whole image, however few bytes it takes. Encoders write about ten.
void refuse_endless_scans(j_common_ptr codec) {
    constexpr int most_scans = 256;
    if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > most_scans) {
        fail("there are more than {} scans", most_scans);
    }
}

Size open(jpeg_decompress_struct& codec, std::span<const std::uint8_t> file) {
    jpeg_create_decompress(&codec);
    jpeg_mem_src(&codec, file.data(), file.size());
    jpeg_read_header(&codec, TRUE);
    return checked_image_size(codec.image_width, codec.image_height);
}

/// Keeps a progressive file's coefficients in bulk memory. The library's own would come a page fault at a time.
class CoefficientStore {
public:
    explicit CoefficientStore(jpeg_decompress_struct& codec) {
        codec.client_data = this;
        codec.mem->request_virt_barray = [](j_common_ptr session, int /*pool*/, boolean /*is_zeroed*/, JDIMENSION width,
                                            JDIMENSION height, JDIMENSION /*most_rows*/) {
            Plane& plane = static_cast<CoefficientStore*>(session->client_data)->planes_.emplace_back();
            plane.values.resize(std::size_t{DCTSIZE2} * width * height);
            plane.width = width;
            return reinterpret_cast<jvirt_barray_ptr>(&plane);
        };
        codec.mem->access_virt_barray = [](j_common_ptr /*session*/, jvirt_barray_ptr handle, JDIMENSION first,
                                           JDIMENSION count, boolean /*is_written*/) {
            return reinterpret_cast<Plane*>(handle)->rows_from(first, count);
        };
    }

private:
    struct Plane {
        Buffer<JCOEF> values;
        std::size_t width = 0;  ///< In blocks.
        std::vector<JBLOCKROW> rows;

        /// A row is zeroed when it is first asked for, so a file that only claims to be large takes no memory.
        JBLOCKARRAY rows_from(std::size_t first, std::size_t count) {
            while (rows.size() < first + count) {
                JCOEF* const row = &values.at(DCTSIZE2 * width * rows.size());
                std::fill_n(row, DCTSIZE2 * width, 0);
                rows.push_back(reinterpret_cast<JBLOCKROW>(row));
            }
            return &rows[first];
        }
    };
    std::deque<Plane> planes_;
};

/// Adobe's programs store the paper left bare, not the ink.
void convert_inks_to_rgba(std::span<std::uint8_t> row, bool is_inverted) {
    const auto bare = [&](int stored) { return is_inverted ? stored : 255 - stored; };
    for (std::size_t offset = 0; offset < row.size(); offset += 4) {
        const int unblackened = bare(row[offset + 3]);
        for (std::uint8_t& sample : row.subspan(offset, 3)) sample = (bare(sample) * unblackened + 127) / 255;
        row[offset + 3] = 255;
    }
}

}  // namespace

ImageHeader read_jpeg_header(std::span<const std::uint8_t> file) {
    JpegSession<jpeg_decompress_struct> session;
    const Size size = open(session.codec(), file);
    const double slowness = session.codec().progressive_mode ? 4 : 1;
    return {.size = size, .decode_cost = slowness * (9.0 * file.size() + size.area())};
}

void decode_jpeg(std::span<const std::uint8_t> file, const RowSink& sink) {
    JpegSession<jpeg_decompress_struct> session;
    jpeg_decompress_struct& codec = session.codec();
    const Size size = open(codec, file);

    CoefficientStore coefficients(codec);
    jpeg_progress_mgr progress{.progress_monitor = refuse_endless_scans};
    codec.progress = &progress;
    const bool holds_inks = codec.out_color_space == JCS_CMYK;
    if (!holds_inks) codec.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&codec);

    Buffer<std::uint8_t> row(4 * static_cast<std::size_t>(size.width));
    JSAMPROW row_pointer = row.data();
    for (int y = 0; y < size.height; ++y) {
        jpeg_read_scanlines(&codec, &row_pointer, 1);
        if (holds_inks) convert_inks_to_rgba(row, codec.saw_Adobe_marker);
        sink(y, row);
    }
}

}  // namespace tondo
