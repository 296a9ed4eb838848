#pragma once

#include "pipeline/pass.hpp"

namespace tondo::gl {

/// Finds a fragment shader's inputs. It needs nothing set up for a primitive: weights come straight from the corners'
/// homogeneous coordinates (Olano and Greer 1997), so clipping does not concern it.
class Interpolator {
public:
    explicit Interpolator(const RasterPass& pass);

    /// `pixel` is in the rasteriser's coordinates. With `in_quads`, each four lanes have one element. Returns the lanes
    /// that `gl_ClipDistance` keeps.
    LaneBits interpolate(Ints element, const Vec2<Ints>& pixel, bool in_quads, const VectorSlots& inputs) const;

private:
    template <Lanes Hint>
    LaneBits interpolate(Ints element, const Vec2<Floats>& pixel, const VectorSlots& inputs) const;

    const RasterPass& pass_;
    Vec2f window_offset_;
    float window_y_direction_ = 1;
    bool needs_weights_;
    int frag_coord_, front_facing_, point_coord_, primitive_id_;
};

}  // namespace tondo::gl
