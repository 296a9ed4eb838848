#pragma once

// What the options `palette` and `dither` make of 8-bit pictures.

#include "image/palette.hpp"

namespace tondo {

/// Opaque.
PackedColor packed_color(const Color& color);

/// The colours that the options list or name a picture of. Empty if they leave the choice open.
Palette given_palette(const Options& options);

/// The best for `counts`, of as many colours as the options allow.
Palette chosen_palette(const ColorCounts& counts, const Options& options);

/// `picture` is RGBA. If the palette is given and has no clear colour, it gains one where the picture needs it.
IndexedImage reduce_colors(Image<std::uint8_t> picture, const Options& options);

}  // namespace tondo
