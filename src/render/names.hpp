#pragma once

// What users call the values of each enumeration, in the order of its declaration.

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "render/words.hpp"
#include "tondo/options.hpp"
#include "tondo/scene.hpp"

namespace tondo {

constexpr std::string_view names_of(Mode /*type*/) {
    return "raster|path|whitted|bidirectional|photon|radiosity|vector";
}
constexpr std::string_view names_of(Pass /*type*/) {
    return "color|depth|distance|normal|position|albedo|id|uv|luminance|chromaticity|bright|roughness|metallic|"
           "emission|occlusion|camera_normal";
}
constexpr std::string_view names_of(Device /*type*/) { return "cpu|cuda"; }
constexpr std::string_view names_of(PixelFilter /*type*/) { return "box|gaussian"; }
constexpr std::string_view names_of(ToneCurve /*type*/) { return "neutral|aces|agx|reinhard|none"; }
constexpr std::string_view names_of(FileFormat /*type*/) { return "png|jpg|webp|exr|npy|rgba|mp4|gif|svg|ply"; }
constexpr std::string_view names_of(Dither /*type*/) { return "none|ordered|diffusion"; }
constexpr std::string_view names_of(Normals /*type*/) { return "flat|smooth"; }
constexpr std::string_view names_of(PolygonOrder /*type*/) { return "painter|newell"; }
constexpr std::string_view names_of(Colormap /*type*/) { return "viridis|magma|plasma|cividis|coolwarm|gray"; }
constexpr std::string_view names_of(Shading /*type*/) { return "pbr|phong|gouraud|toon|unlit|clay|wireframe"; }
constexpr std::string_view names_of(NormalSpace /*type*/) { return "tangent|object"; }
constexpr std::string_view names_of(ModelFormat /*type*/) { return "gltf|obj|ply|stl|off|fbx|dae|3mf|zip|toml"; }
constexpr std::string_view names_of(AssetPreset /*type*/) { return "auto|none"; }
constexpr std::string_view names_of(Axis /*type*/) { return "x|y|z|-x|-y|-z"; }
constexpr std::string_view names_of(EnvironmentPreset /*type*/) { return "auto|studio|none"; }
constexpr std::string_view names_of(BackgroundPreset /*type*/) { return "transparent|env"; }
constexpr std::string_view names_of(LightType /*type*/) { return "directional|point|spot|area"; }
constexpr std::string_view names_of(AlphaMode /*type*/) { return "opaque|mask|blend"; }
constexpr std::string_view names_of(Wrap /*type*/) { return "repeat|clamp|mirror"; }
constexpr std::string_view names_of(Filter /*type*/) { return "nearest|linear"; }

template <class Enum>
concept Named = std::is_enum_v<Enum> && requires(Enum value) { names_of(value); };

template <Named Enum>
std::string_view name_of(Enum value) {
    return split(names_of(value), "|").at(static_cast<std::size_t>(value));
}

}  // namespace tondo
