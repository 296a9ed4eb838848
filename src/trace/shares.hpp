#pragma once

// One picture, sampled in parts. No pixel's samples depend on another block's, so the parts make the same picture.

#include <span>

#include "trace/film.hpp"

namespace tondo {

/// Bands of rows go to the shares in turn, so that each gets some of the picture's slow parts.
struct Share {
    static constexpr int band_rows = 4 * FilmBlock::side;

    int index = 0;
    int count = 1;

    bool has_row(int y) const { return y / band_rows % count == index; }
};

/// The share's rows of each image.
std::vector<Image<float>> cut_share(Radiance radiance, const Share& share);

/// Fills `whole`, which has the right images, from what `cut_share` gave for each share. Throws `Error` if they do not
/// fit.
void join_shares(std::span<const std::vector<Image<float>>> shares, Radiance& whole);

}  // namespace tondo
