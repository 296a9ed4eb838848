#pragma once

// Where a draw lands. The rasteriser's rows are OpenGL's, counted from the bottom, and its picture is the part of the
// framebuffer that is within both the viewport and the scissor.

#include "pipeline/texture_storage.hpp"
#include "raster/packet.hpp"
#include "tondo/pipeline.hpp"

namespace tondo::gl {

/// A framebuffer that has been checked.
struct Attachments {
    std::vector<TextureStorage*> colors;  ///< Null where there is none.
    TextureStorage* depth = nullptr;
    TextureStorage* stencil = nullptr;
    Size size;
    int first_face = 0;
    int face_count = 1;

    /// Throws `Error` if the textures do not suit their places or each other.
    explicit Attachments(const Framebuffer& framebuffer);

    std::vector<TextureStorage*> all() const;
};

/// One face of a texture, from one of its pixels on.
struct Surface {
    float* corner = nullptr;
    int pitch = 0;  ///< In texels.
    Format format = Format::rgba8;

    Surface() = default;
    /// Stays empty for null. A texture that is not a cube has only one face, whichever is named.
    Surface(TextureStorage* storage, int face, Vec2<int> pixel);
    explicit operator bool() const { return corner != nullptr; }
};

class Window {
public:
    /// Throws `Error` for a rectangle of negative or vast size.
    Window(Size framebuffer, const Draw& draw);

    /// May be empty.
    Size size() const { return size_; }
    /// The framebuffer's pixel that is the rasteriser's (0, 0).
    Vec2<int> center() const { return center_; }

    /// From OpenGL's clip space to the rasteriser's, whose depth runs the other way.
    TONDO_KERNEL ClipPoint<Floats> from_clip(const Vec4<Floats>& point) const {
        return {multiply_add(point.x, scale_.x, point.w * offset_.x),
                multiply_add(point.y, scale_.y, point.w * offset_.y), -point.z, point.w};
    }
    /// From the rasteriser's depth to one from 0 at the near plane to 1 at the far one.
    TONDO_KERNEL static Floats depth_of(Floats raster_depth) { return multiply_add(raster_depth, -0.5F, 0.5F); }

private:
    Size size_;
    Vec2<int> center_{};
    Vec2f scale_{}, offset_{};
};

}  // namespace tondo::gl
