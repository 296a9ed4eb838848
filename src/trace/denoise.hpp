#pragma once

#include "trace/film.hpp"

namespace tondo {

/// Cleans the colour and the light-path passes with Open Image Denoise. Alpha and the sky stay as they are. `radiance`
/// has its guides. `exposure` is the factor with which it will be shown.
void denoise(Radiance& radiance, float exposure);

}  // namespace tondo
