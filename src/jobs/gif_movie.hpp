#pragma once

#include <cstdio>
#include <memory>

#include "base/files.hpp"
#include "image/palette.hpp"

namespace tondo {

/// A GIF with one palette for all its frames, which wait in a temporary file until their colours are all known. It
/// appears whole, at `commit`, or not at all.
class GifMovie {
public:
    /// `options` must outlive it.
    GifMovie(const std::filesystem::path& path, const Options& options, double fps);

    void write(const Image<std::uint8_t>& rgba);
    void commit();

private:
    [[noreturn]] void fail_to_keep_frames() const;
    Image<std::uint8_t> read_frame(std::size_t frame);

    std::filesystem::path path_;
    const Options& options_;
    double fps_;
    Palette palette_;
    OutputFile output_;
    ColorCounts counts_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> frames_;
    std::vector<std::size_t> frame_bytes_;
};

}  // namespace tondo
