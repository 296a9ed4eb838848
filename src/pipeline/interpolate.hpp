#pragma once

#include "pipeline/pass.hpp"

namespace tondo::gl {

/// One vector of the fragments that are about to be shaded.
struct Fragments {
    Ints element;
    Vec2<Floats> pixel;  ///< In the rasteriser's coordinates.
    LaneBits living;
};

/// Finds a fragment shader's inputs. It needs nothing set up for a primitive: weights come straight from the corners'
/// homogeneous coordinates (Olano and Greer 1997), so clipping does not concern it.
class Interpolator {
public:
    explicit Interpolator(const RasterPass& pass);

    /// Fills a vector of `inputs` for each of `batch`, and ends the fragments that `gl_ClipDistance` cuts off.
    void interpolate(std::span<Fragments> batch, SlotArray& inputs) const;

private:
    template <class Source>
    void interpolate_from(std::span<Fragments> batch, SlotArray& inputs) const;
    template <class Source>
    void find_built_ins(const Source& source, const Vec3<Floats>& weights, Fragments& fragments,
                        const VectorSlots& inputs) const;

    const RasterPass& pass_;
    Vec2f window_offset_;
    float window_y_direction_ = 1;
    int frag_coord_, front_facing_, point_coord_, primitive_id_;
    bool has_built_ins_;  ///< Other than `gl_FrontFacing`.
};

}  // namespace tondo::gl
