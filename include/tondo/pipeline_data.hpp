#pragma once

// What the programmable pipeline reads and writes. Buffers and textures are handles: copies share their contents.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tondo/material.hpp"

namespace tondo::gl {

/// Vertices, indices or a uniform block.
class TONDO_API BufferObject {
public:
    BufferObject() = default;
    explicit BufferObject(std::span<const std::byte> bytes);
    /// Copies an array or vector of plain values.
    template <class Values>
    static BufferObject of(const Values& values) {
        return BufferObject(std::as_bytes(std::span(values)));
    }

    /// Throws `Error` if the bytes would reach beyond the end.
    void write(std::size_t offset, std::span<const std::byte> bytes);
    std::span<const std::uint8_t> bytes() const;
    explicit operator bool() const { return bytes_ != nullptr; }

private:
    std::shared_ptr<Buffer<std::uint8_t>> bytes_;
};

enum class NumberType : std::uint8_t { float32, int8, uint8, int16, uint16, int32, uint32 };

/// Feeds the vertex shader's input with that `location`, or else the one of that `name`. A matrix or array takes a
/// location for each column or element. Missing components are those of (0, 0, 0, 1).
struct Attribute {
    int location = none;
    std::string name;
    BufferObject buffer;
    int components = 3;
    NumberType type = NumberType::float32;
    bool is_normalized = false;  ///< Whether integers stand for fractions of their largest value.
    std::size_t offset = 0;      ///< In bytes.
    std::size_t stride = 0;      ///< In bytes; 0 if the values are packed.
    int divisor = 0;             ///< If not 0, it moves on once in so many instances, and not with each vertex.
};

struct VertexArray {
    std::vector<Attribute> attributes;
    BufferObject indices;  ///< Without them, the vertices are taken in order.
    NumberType index_type = NumberType::uint32;
};

/// `srgb8_alpha8` is decoded when it is sampled or blended with, and encoded when it is drawn to. `rgba32i` is for
/// `isampler` and `usampler`, and for integer outputs.
enum class Format : std::uint8_t { rgba8, srgb8_alpha8, r32f, rgba32f, rgba32i, depth32f, stencil8 };

class TextureStorage;

/// As in OpenGL, (0, 0) is at the bottom left of a 2D texture, and the faces of a cube are +X, -X, +Y, -Y, +Z and -Z.
/// An `Image` has its top row first either way. Smaller levels are made whenever a sampler needs them.
class TONDO_API Texture {
public:
    Texture() = default;
    /// Starts as zeros.
    Texture(Size size, Format format);
    explicit Texture(const Image<std::uint8_t>& image, Format format = Format::rgba8);
    explicit Texture(const Image<float>& image, Format format = Format::rgba32f);
    static Texture cube(int side, Format format);

    // Bytes are as the 8-bit formats store them; other formats can be read as bytes too, for 0 to 1. Floats are as a
    // shader sees them.

    /// The image has the texture's size, and 1 to 4 channels. Missing ones are those of (0, 0, 0, 1).
    void write(const Image<std::uint8_t>& image, int face = 0);
    void write(const Image<float>& image, int face = 0);
    /// Gives four channels; floats of a format with one channel have one. The image's memory is reused.
    void read(Image<std::uint8_t>& image, int face = 0) const;
    void read(Image<float>& image, int face = 0) const;

    Size size() const;
    Format format() const;
    explicit operator bool() const { return storage_ != nullptr; }
    /// For the pipeline's own use. Throws `Error` if the handle is empty.
    TextureStorage& storage() const;

private:
    std::shared_ptr<TextureStorage> storage_;
};

/// The new value stands on the left.
enum class Compare : std::uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

/// How a texture is read. Cubes are always filtered across their seams.
struct Sampler {
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    Filter magnify = Filter::linear;
    Filter minify = Filter::linear;
    MipFilter mip = MipFilter::linear;
    std::optional<Vec4f> border;            ///< What lies beyond an edge that clamps, in place of the last texel.
    Compare compare = Compare::less_equal;  ///< For a shadow sampler.
};

/// Textures of one size to draw to. Any may be missing.
struct Framebuffer {
    std::vector<Texture> colors;  ///< By the location of the fragment shader's output.
    Texture depth;
    Texture stencil;
    /// Of the cubes among them. With `none`, all six are drawn to, and `gl_Layer` chooses.
    int face = none;
};

}  // namespace tondo::gl
