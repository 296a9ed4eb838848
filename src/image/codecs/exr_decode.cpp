// Reads the data window of a file's first part, at its finest level.

#include <algorithm>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/exr.hpp"

namespace tondo {
namespace {

using exr::check;
using Bytes = std::span<const std::uint8_t>;

std::int64_t stream_size(exr_const_context_t /*context*/, void* stream) {
    return std::ssize(*static_cast<Bytes*>(stream));
}

std::int64_t read_stream(exr_const_context_t /*context*/, void* stream, void* target, std::uint64_t count,
                         std::uint64_t offset, exr_stream_error_func_ptr_t /*report*/) {
    const Bytes file = *static_cast<Bytes*>(stream);
    if (offset >= file.size()) return 0;
    count = std::min<std::uint64_t>(count, file.size() - offset);
    std::memcpy(target, &file[offset], count);
    return static_cast<std::int64_t>(count);
}

/// The indices of red, green and blue, in the unnamed layer or else the first that has them; or of one grey channel.
std::vector<int> choose_channels(const std::vector<std::string>& names) {
    const auto indices_of = [&](std::initializer_list<std::string> wanted) {
        std::vector<int> indices;
        for (const std::string& name : wanted) {
            const auto found = std::ranges::find(names, name);
            if (found == names.end()) return std::vector<int>();
            indices.push_back(static_cast<int>(found - names.begin()));
        }
        return indices;
    };

    if (auto color = indices_of({"R", "G", "B"}); !color.empty()) return color;
    if (!indices_of({"RY"}).empty()) fail("luminance and chroma channels cannot be read; save the image as RGB");
    if (auto grey = indices_of({"Y"}); !grey.empty()) return grey;
    if (const auto red = std::ranges::find_if(names, [](const std::string& name) { return name.ends_with(".R"); });
        red != names.end()) {
        const std::string layer = red->substr(0, red->size() - 1);
        if (auto color = indices_of({layer + 'R', layer + 'G', layer + 'B'}); !color.empty()) return color;
    }
    if (names.size() == 1) return {0};
    fail("there are no channels named R, G and B, or Y");
}

class Reader {
public:
    explicit Reader(Bytes file) : file_(file) {
        open();
        exr_storage_t storage{};
        check(exr_get_storage(context(), 0, &storage));
        is_tiled_ = storage == EXR_STORAGE_TILED;
        if (!is_tiled_ && storage != EXR_STORAGE_SCANLINE) fail("deep images cannot be read");

        check(exr_get_data_window(context(), 0, &window_));
        size_ = checked_image_size(std::int64_t{window_.max.x} - window_.min.x + 1,
                                   std::int64_t{window_.max.y} - window_.min.y + 1);
        chunk_size_ = size_;
        check(is_tiled_ ? exr_get_tile_sizes(context(), 0, 0, 0, &chunk_size_.width, &chunk_size_.height)
                        : exr_get_scanlines_per_chunk(context(), 0, &chunk_size_.height));

        const exr_attr_chlist_t* list = nullptr;
        check(exr_get_channels(context(), 0, &list));
        channels_ = std::span(list->entries, list->num_channels);
    }
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;

    Size size() const { return size_; }

    std::vector<std::string> channel_names() const {
        std::vector<std::string> names;
        for (const auto& channel : channels_) names.emplace_back(channel.name.str);
        return names;
    }

    /// Each of `chosen`, an index into `channel_names`, fills one of the first channels of the result.
    Image<float> read(std::span<const int> chosen, int channel_count) const {
        for (const int index : chosen) {
            if (channels_[index].x_sampling != 1 || channels_[index].y_sampling != 1)
                fail("subsampled channels cannot be read");
        }
        Image<float> image(size_, channel_count);
        const std::size_t columns = (size_.width - 1) / chunk_size_.width + 1;
        const std::size_t rows = (size_.height - 1) / chunk_size_.height + 1;
        parallel_for(columns * rows, [&](std::size_t index) {
            read_chunk(static_cast<int>(index % columns), static_cast<int>(index / columns), chosen, image);
        });
        return image;
    }

private:
    exr_context_t context() const { return context_.get(); }

    void open() {
        exr_context_initializer_t settings = exr::quiet_settings(&file_);
        settings.read_fn = read_stream;
        settings.size_fn = stream_size;
        settings.max_tile_width = settings.max_tile_height = limits::texture_side;
        settings.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
        exr_context_t opened = nullptr;
        check(exr_start_read(&opened, "image", &settings));
        context_.reset(opened);
    }

    void read_chunk(int column, int row, std::span<const int> chosen, Image<float>& image) const {
        const int x = column * chunk_size_.width;
        const int y = row * chunk_size_.height;
        exr_chunk_info_t chunk{};
        check(is_tiled_ ? exr_read_tile_chunk_info(context(), 0, column, row, 0, 0, &chunk)
                        : exr_read_scanline_chunk_info(context(), 0, window_.min.y + y, &chunk));
        // The library would leave the pixels of an empty chunk unwritten, and set aside whatever a chunk claims.
        if (chunk.packed_size == 0) fail("the pixels at {},{} are missing", x, y);
        if (chunk.unpacked_size > limits::image_chunk_bytes) fail("the pixels at {},{} claim too much memory", x, y);

        exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
        const auto destroy = [&](exr_decode_pipeline_t* used) { exr_decoding_destroy(context(), used); };
        check(exr_decoding_initialize(context(), 0, &chunk, &pipeline));
        const std::unique_ptr<exr_decode_pipeline_t, decltype(destroy)> owner(&pipeline, destroy);
        float* target = image.at(x, y);
        for (const int index : chosen) {
            exr_coding_channel_info_t& channel = pipeline.channels[index];
            channel.decode_to_ptr = reinterpret_cast<std::uint8_t*>(target++);
            channel.user_data_type = EXR_PIXEL_FLOAT;
            channel.user_bytes_per_element = sizeof(float);
            channel.user_pixel_stride = image.channels * sizeof(float);
            channel.user_line_stride = channel.user_pixel_stride * size_.width;
        }
        check(exr_decoding_choose_default_routines(context(), 0, &pipeline));
        check(exr_decoding_run(context(), 0, &pipeline));
    }

    Bytes file_;
    exr::Context context_;
    bool is_tiled_ = false;
    exr_attr_box2i_t window_{};
    Size size_;
    Size chunk_size_;
    std::span<const exr_attr_chlist_entry_t> channels_;
};

}  // namespace

ImageHeader read_exr_header(std::span<const std::uint8_t> file) {
    const Size size = Reader(file).size();
    return {.size = size, .is_float = true, .decode_cost = 20.0 * size.area()};
}

Image<float> decode_exr(std::span<const std::uint8_t> file) {
    const Reader reader(file);
    const std::vector<int> chosen = choose_channels(reader.channel_names());
    Image<float> image = reader.read(chosen, 3);
    if (chosen.size() == 1) {
        for (auto rgb = image.values.begin(); rgb != image.values.end(); rgb += 3) rgb[1] = rgb[2] = rgb[0];
    }
    return image;
}

Channels decode_exr_channels(std::span<const std::uint8_t> file) {
    const Reader reader(file);
    const std::vector<std::string> names = reader.channel_names();
    std::vector<int> all(names.size());
    std::iota(all.begin(), all.end(), 0);
    const Image<float> image = reader.read(all, static_cast<int>(all.size()));
    Channels channels{image.size, true};
    for (const int index : all) {
        Buffer<float>& plane = channels.planes[all.size() == 1 ? "Y" : names[index]];
        for (std::size_t at = index; at < image.values.size(); at += all.size()) plane.push_back(image.values[at]);
    }
    return channels;
}

}  // namespace tondo
