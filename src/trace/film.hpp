#pragma once

// Sums of samples, in blocks of pixels that are sampled together.

#include <vector>

#include "tondo/image.hpp"
#include "tondo/vector.hpp"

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
    static constexpr int block_side = 4;
    static constexpr int block_pixels = block_side * block_side;

    struct Pixel {
        Vec3f color{};
        float hits = 0;
        Vec3f sky{};
        float squares = 0;  ///< Of each sample's brightness.
    };
    struct Guides {
        Vec3f albedo{}, normal{};
        float count = 0;
    };
    struct Block {
        Vec2<int> corner;
        int samples = 0;
        float brightness = 0;  ///< The mean of the samples that hit something.
        float noise = 0;       ///< About the error in display values, from 0 to 1.
    };
    struct Contents {
        bool sky = false;
        bool guides = false;
        int light_paths = 0;
    };

    Film(Size size, const Contents& contents);

    const Contents& contents() const { return contents_; }
    /// Neighbours in the list are neighbours in the picture. Pixel i is in block i / `block_pixels`, row by row.
    std::vector<Block>& blocks() { return blocks_; }
    Pixel& pixel(std::size_t index) { return pixels_[index]; }
    Guides& guides(std::size_t index) { return guides_[index]; }
    Vec3f& light_path(std::size_t index, int pass) { return light_paths_[index * contents_.light_paths + pass]; }

    /// Counts `samples` more in the block, whose sums have them.
    void close_block(int index, int samples, float exposure);

    Radiance develop() const;

private:
    Size size_;
    Contents contents_;
    std::vector<Block> blocks_;
    std::vector<Pixel> pixels_;
    std::vector<Guides> guides_;
    std::vector<Vec3f> light_paths_;
};

}  // namespace tondo
