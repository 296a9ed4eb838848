#include "jobs/gif_movie.hpp"

#include <algorithm>
#include <cstring>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "image/codecs/gif.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "image/over_white.hpp"
#include "render/palettes.hpp"

namespace tondo {

GifMovie::GifMovie(const std::filesystem::path& path, const Options& options, double fps)
    : path_(path),
      options_(options),
      fps_(fps),
      palette_(given_palette(options)),
      output_(path),
      frames_(std::tmpfile(), std::fclose) {
    if (!frames_) fail_to_keep_frames();
}

void GifMovie::fail_to_keep_frames() const {
    fail("{}: its frames cannot be kept in a temporary file: {}", path_.string(), std::strerror(errno));
}

void GifMovie::write(const Image<std::uint8_t>& rgba) {
    const Image<std::uint8_t> opaque = over_white(rgba);
    if (palette_.empty()) counts_.add(opaque);
    const Buffer<std::uint8_t> bytes = encode_png(opaque, SampleMeaning::data);
    if (std::fwrite(bytes.data(), 1, bytes.size(), frames_.get()) != bytes.size()) fail_to_keep_frames();
    frame_bytes_.push_back(bytes.size());
}

Image<std::uint8_t> GifMovie::read_frame(std::size_t frame) {
    Buffer<std::uint8_t> bytes(frame_bytes_[frame]);
    if (std::fread(bytes.data(), 1, bytes.size(), frames_.get()) != bytes.size()) fail_to_keep_frames();
    return decode_image(bytes);
}

void GifMovie::commit() {
    if (std::fseek(frames_.get(), 0, SEEK_SET) != 0) fail_to_keep_frames();
    if (palette_.empty()) palette_ = chosen_palette(counts_, options_);
    const std::size_t count = frame_bytes_.size();
    const Dither dither = options_.dither.value_or(count > 1 ? Dither::ordered : Dither::diffusion);
    // Delays are whole hundredths of a second, so they vary to keep the pace. Browsers slow down those below two.
    const auto delay_of = [&](std::size_t frame) {
        const auto start = [&](std::size_t at) { return std::llround(100 * static_cast<double>(at) / fps_); };
        return static_cast<int>(std::clamp(start(frame + 1) - start(frame), 2LL, 65535LL));
    };

    GifEncoder encoder(options_.size, palette_, count > 1);
    std::array<Image<std::uint8_t>, 2> indices;
    for (std::size_t frame = 0; frame <= count; ++frame) {
        parallel_for(2, [&](std::size_t task) {
            if (task == 0 && frame < count)
                indices[frame % 2] = index_colors(read_frame(frame), palette_, dither).indices;
            if (task == 1 && frame > 0) encoder.add(std::move(indices[(frame - 1) % 2]), delay_of(frame - 1));
        });
        if (frame == count) encoder.finish();
        output_.write(encoder.take_bytes());
    }
    output_.commit();
}

}  // namespace tondo
