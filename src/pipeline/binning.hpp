#pragma once

#include "pipeline/pass.hpp"
#include "raster/bins.hpp"

namespace tondo::gl {

/// Culls, clips and bins the pass's primitives in their order. A point or a line goes as two triangles.
void bin_primitives(const RasterPass& pass, Bins& bins);

}  // namespace tondo::gl
