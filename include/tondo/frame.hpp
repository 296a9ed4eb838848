#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "tondo/image.hpp"
#include "tondo/options.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// What a render gives. An image that was not asked for is empty. Geometric passes are taken at the pixel centre
/// from the nearest surface, and are 0 where there is none.
struct TONDO_API Frame {
    Image<std::uint8_t> color;  ///< RGBA: tone-mapped sRGB with straight alpha.
    Image<float> linear;        ///< RGBA: linear, exposed and premultiplied, with no tone curve.
    Image<float> depth;         ///< Along the view axis, in world units.
    Image<float> distance;      ///< Along the ray.
    Image<float> normal;        ///< XYZ: the shading normal, in the world.
    Image<float> position;      ///< XYZ, in the world.
    Image<float> albedo;        ///< RGB: the linear base colour.
    Image<float> uv;            ///< The first UV set, and a third channel of zeros.
    Image<std::uint32_t> id;    ///< The placed object, from 1.
    Image<float> luminance;     ///< CIE Y of `linear`.
    Image<float> chromaticity;  ///< CIE x, y and z of `linear`, which sum to 1; 0 where it is black.
    Image<float> bright;        ///< Like `linear`: the light above the bloom's threshold.
    Image<float> roughness, metallic;
    Image<float> emission;   ///< RGB.
    Image<float> occlusion;  ///< The share of the sky that is open, by the map and by ambient occlusion.
    /// XYZ: `normal` in the camera's frame, whose +X is right, +Y up and +Z towards the viewer.
    Image<float> camera_normal;
    std::map<std::string, Image<float>> light_paths;  ///< By name; each is like `linear`.
    Primitive mesh;   ///< The radiosity mode's solution: triangles in the world, with vertex colours.
    std::string svg;  ///< The vector mode's figure.

    /// Writes one pass, in the format that the extension or `options.format` names, whole or not at all.
    void save(const std::filesystem::path& path, const PassChoice& pass = Pass::color,
              const Options& options = {}) const;
    /// Writes an EXR file whose channels are R, G, B and A for the colour, and `pass.channel` for each other pass.
    void save_layers(const std::filesystem::path& path, std::span<const PassChoice> passes) const;
};

/// Which forms of the colour pass a render is to make.
struct ColorForms {
    bool display = true;  ///< `Frame::color`
    bool linear = true;   ///< `Frame::linear`
    bool mesh = false;    ///< `Frame::mesh`
};

}  // namespace tondo
