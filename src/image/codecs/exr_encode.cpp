#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

#include "base/parallel.hpp"
#include "image/codecs/exr.hpp"
#include "image/encode.hpp"

namespace tondo {
namespace {

using exr::check;
using ChannelList = std::span<const ExrChannel>;

std::int64_t write_stream(exr_const_context_t /*context*/, void* stream, const void* source, std::uint64_t count,
                          std::uint64_t offset, exr_stream_error_func_ptr_t /*report*/) {
    auto& file = *static_cast<Buffer<std::uint8_t>*>(stream);
    if (file.size() < offset + count) file.resize(offset + count);
    std::memcpy(file.data() + offset, source, count);
    return static_cast<std::int64_t>(count);
}

exr::Context start_file(Buffer<std::uint8_t>& file, Size size, ChannelList channels) {
    exr_context_initializer_t settings = exr::quiet_settings(&file);
    settings.write_fn = write_stream;
    settings.zip_level = 1;
    exr_context_t opened = nullptr;
    check(exr_start_write(&opened, "image", EXR_WRITE_FILE_DIRECTLY, &settings));
    exr::Context context(opened);

    int part = 0;
    check(exr_add_part(opened, nullptr, EXR_STORAGE_SCANLINE, &part));
    check(exr_initialize_required_attr_simple(opened, part, size.width, size.height, EXR_COMPRESSION_ZIP));
    for (const ExrChannel& channel : channels) {
        // Old readers take only names of up to 31 bytes.
        if (channel.name.size() > 31) check(exr_set_longname_support(opened, 1));
        check(exr_add_channel(opened, part, channel.name.c_str(), channel.is_float ? EXR_PIXEL_FLOAT : EXR_PIXEL_UINT,
                              EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    check(exr_write_header(opened));
    return context;
}

/// The block of scanlines that begins at row `y`.
std::vector<std::uint8_t> compress_chunk(exr_context_t context, int width, ChannelList channels, int y) {
    exr_chunk_info_t chunk{};
    check(exr_write_scanline_chunk_info(context, 0, y, &chunk));
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    const auto destroy = [&](exr_encode_pipeline_t* used) { exr_encoding_destroy(context, used); };
    check(exr_encoding_initialize(context, 0, &chunk, &pipeline));
    const std::unique_ptr<exr_encode_pipeline_t, decltype(destroy)> owner(&pipeline, destroy);

    // The file keeps its channels in alphabetical order.
    for (exr_coding_channel_info_t& channel : std::span(pipeline.channels, pipeline.channel_count)) {
        const ExrChannel& source =
            *std::ranges::find(channels, std::string_view(channel.channel_name), &ExrChannel::name);
        channel.user_pixel_stride = source.stride * 4;
        channel.user_line_stride = channel.user_pixel_stride * width;
        channel.encode_from_ptr =
            static_cast<const std::uint8_t*>(source.first) + std::ptrdiff_t{channel.user_line_stride} * y;
    }
    check(exr_encoding_choose_default_routines(context, 0, &pipeline));
    // Chunks must be written in order, so stop before that stage.
    pipeline.yield_until_ready_fn = nullptr;
    pipeline.write_fn = nullptr;
    check(exr_encoding_run(context, 0, &pipeline));
    const auto* compressed = static_cast<const std::uint8_t*>(pipeline.compressed_buffer);
    return {compressed, compressed + pipeline.compressed_bytes};
}

}  // namespace

Buffer<std::uint8_t> encode_exr(Size size, std::span<const ExrChannel> channels) {
    Buffer<std::uint8_t> file;
    exr::Context context = start_file(file, size, channels);

    int chunk_rows = 0;
    check(exr_get_scanlines_per_chunk(context.get(), 0, &chunk_rows));
    std::vector<std::vector<std::uint8_t>> chunks((size.height + chunk_rows - 1) / chunk_rows);
    parallel_for(chunks.size(), [&](std::size_t index) {
        chunks[index] = compress_chunk(context.get(), size.width, channels, static_cast<int>(index) * chunk_rows);
    });

    constexpr std::size_t chunk_overhead = 16;  // its offset, row and length
    std::size_t total = file.size();
    for (const auto& chunk : chunks) total += chunk_overhead + chunk.size();
    file.reserve(total);
    for (int y = 0; const auto& chunk : chunks) {
        check(exr_write_scanline_chunk(context.get(), 0, y, chunk.data(), chunk.size()));
        y += chunk_rows;
    }
    context.reset();
    return file;
}

}  // namespace tondo
