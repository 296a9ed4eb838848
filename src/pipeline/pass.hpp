#pragma once

#include "pipeline/primitives.hpp"
#include "pipeline/program.hpp"
#include "pipeline/target.hpp"

namespace tondo::gl {

/// One list of primitives on its way to one face of a framebuffer.
struct RasterPass {
    const Draw& draw;
    const Program::State& program;
    const Attachments& attachments;
    const Window& window;
    const Grid& grid;
    const PrimitiveList& primitives;
    int layer;  ///< Among the faces that are attached.

    const Link& link() const { return program.last_link(); }
    /// From the pixel at `corner` in the rasteriser's coordinates.
    Surface surface(TextureStorage* texture, Vec2<int> corner) const {
        return {texture, attachments.first_face + layer, window.center() + corner};
    }
    template <class Source>
    TONDO_KERNEL Floats point_size(const Source& points) const {
        constexpr float largest = 8192;
        return clamp(link().point_size == none ? Floats(draw.point_size) : points.words(0, link().point_size).x, 1,
                     largest);
    }
};

}  // namespace tondo::gl
