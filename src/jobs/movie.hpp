#pragma once

#include <sys/types.h>

#include <filesystem>
#include <span>

#include "base/descriptor.hpp"
#include "tondo/image.hpp"

namespace tondo {

/// An MP4 file, which the ffmpeg on the PATH encodes. It appears whole, at `commit`, or not at all.
class Movie {
public:
    /// Throws `Error` if there is no ffmpeg.
    Movie(std::filesystem::path path, Size size, double fps);
    Movie(const Movie&) = delete;
    Movie& operator=(const Movie&) = delete;
    ~Movie();

    /// One opaque frame.
    void write(std::span<const std::uint8_t> rgba);
    void commit();

private:
    /// Ends the input, and waits. Throws `Error`, with what ffmpeg said, if it failed.
    void finish_encoding();

    std::filesystem::path path_;
    Descriptor frames_;
    Descriptor video_, messages_;  ///< Files in memory.
    pid_t encoder_ = -1;
};

}  // namespace tondo
