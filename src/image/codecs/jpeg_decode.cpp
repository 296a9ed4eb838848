#include <cstring>
#include <deque>
#include <vector>

#include "base/fail.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/jpeg.hpp"

namespace tondo {
namespace {

/// Holds the coefficients of a progressive file, two bytes a sample, on huge pages. In the library's own memory they
/// would fault in a small page at a time.
class CoefficientStore {
public:
    explicit CoefficientStore(jpeg_decompress_struct& codec) {
        codec.client_data = this;
        codec.mem->request_virt_barray = request;
        codec.mem->access_virt_barray = access;
    }

private:
    struct Plane {
        Buffer<JCOEF> values;
        std::vector<JBLOCKROW> rows;
        std::size_t row_values = 0;
        std::size_t cleared_rows = 0;
    };

    static jvirt_barray_ptr request(j_common_ptr codec, int /*pool*/, boolean /*zeroed*/, JDIMENSION blocks_across,
                                    JDIMENSION row_count, JDIMENSION /*rows_at_once*/) {
        Plane& plane = static_cast<CoefficientStore*>(codec->client_data)->planes_.emplace_back();
        plane.row_values = std::size_t{blocks_across} * DCTSIZE2;
        plane.values.resize(plane.row_values * row_count);
        for (std::size_t row = 0; row < row_count; ++row) {
            plane.rows.push_back(reinterpret_cast<JBLOCKROW>(&plane.values[row * plane.row_values]));
        }
        return reinterpret_cast<jvirt_barray_ptr>(&plane);
    }

    /// Rows are cleared when first used, so a file that only claims to be large takes no memory.
    static JBLOCKARRAY access(j_common_ptr /*codec*/, jvirt_barray_ptr handle, JDIMENSION first_row,
                              JDIMENSION row_count, boolean /*writable*/) {
        Plane& plane = *reinterpret_cast<Plane*>(handle);
        for (; plane.cleared_rows < first_row + row_count; ++plane.cleared_rows) {
            std::memset(plane.rows.at(plane.cleared_rows), 0, plane.row_values * sizeof(JCOEF));
        }
        return &plane.rows[first_row];
    }

    std::deque<Plane> planes_;
};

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
    const double passes = session.codec().progressive_mode ? 4 : 1;
    return {.size = size, .decode_cost = passes * (4.0 * file.size() + 1.5 * size.area())};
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
