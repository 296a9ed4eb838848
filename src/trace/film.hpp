#pragma once

// Sums of samples, in blocks of pixels that are sampled together.

#include <vector>

#include "tondo/image.hpp"
#include "trace/film_data.hpp"

namespace tondo {

/// The means of a film. Colours are premultiplied, and not yet exposed.
struct Radiance {
    Image<float> color;                     ///< RGBA, of what the camera's rays hit.
    Image<float> sky;                       ///< RGB, of those that miss; empty unless it is shown.
    Image<float> albedo, normal;            ///< Straight RGB, for the denoiser; empty unless it is used.
    std::vector<Image<float>> light_paths;  ///< RGBA.
};

class Film {
public:
    struct Contents {
        bool sky = false;
        bool guides = false;
        int light_paths = 0;
    };

    /// It holds `pictures` of that size, each in a run of blocks of the same length.
    Film(Size size, const Contents& contents, int pictures = 1);

    const Contents& contents() const { return contents_; }
    /// Neighbours in the list are neighbours in the picture.
    std::vector<FilmBlock> blocks;
    /// Block by block. Each pixel has its light paths side by side.
    Buffer<FilmPixel> pixels;
    Buffer<FilmGuides> guides;
    Buffer<Vec3f> light_paths;

    /// Gives those three their size, and zeros.
    void clear();
    Radiance develop(int picture = 0) const;

private:
    Size size_;
    Contents contents_;
    std::size_t picture_blocks_;
};

}  // namespace tondo
