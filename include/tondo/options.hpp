#pragma once

#include <cstdint>
#include <filesystem>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tondo/camera.hpp"
#include "tondo/image.hpp"

namespace tondo {

// GCC takes a scoped enumerator called `none` to shadow the constant of that name.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"

enum class Mode : std::uint8_t { raster, path, whitted, bidirectional, photon, radiosity, vector };
enum class Pass : std::uint8_t {
    color,
    depth,
    distance,
    normal,
    position,
    albedo,
    id,
    uv,
    luminance,
    chromaticity,
    bright,
    roughness,
    metallic,
    emission,
    occlusion,
    camera_normal
};
enum class Shading : std::uint8_t { pbr, phong, gouraud, toon, unlit, clay, wireframe };
enum class Device : std::uint8_t { cpu, cuda };
enum class PixelFilter : std::uint8_t { box, gaussian };
enum class ToneCurve : std::uint8_t { neutral, aces, agx, reinhard, none };
enum class FileFormat : std::uint8_t { png, jpg, webp, exr, npy, rgba, mp4, gif, svg, ply };
enum class Dither : std::uint8_t { none, ordered, diffusion };
enum class Normals : std::uint8_t { flat, smooth };
enum class PolygonOrder : std::uint8_t { painter, newell };
enum class ModelFormat : std::uint8_t { gltf, obj, ply, stl, off, fbx, dae, three_mf, zip, toml };

/// The light of the paths that match an expression in Heckbert's notation, such as "L(D|S)*DE".
struct LightPathPass {
    std::string name;
    std::string expression;
    bool operator==(const LightPathPass&) const = default;
};

/// A built-in pass, or the name of a `LightPathPass`.
using PassChoice = std::variant<Pass, std::string>;

struct Blur {
    PixelFilter filter = PixelFilter::gaussian;
    int radius = 1;  ///< In pixels. For a Gaussian it is three standard deviations.
};

/// Linear RGB.
struct Color {
    Vec3f rgb{};
    bool operator==(const Color&) const = default;
};

struct ColorList {
    std::vector<Color> colors;
};

/// How many colours to choose, or the colours themselves, or a picture that holds them.
using PaletteChoice = std::variant<int, ColorList, std::filesystem::path>;

enum class Colormap : std::uint8_t { viridis, magma, plasma, cividis, coolwarm, gray };
using ColormapChoice = std::variant<Colormap, ColorList, std::filesystem::path>;

/// `automatic` is the studio, unless the scene's own lights light it.
enum class EnvironmentPreset : std::uint8_t { automatic, studio, none };
using EnvironmentChoice = std::variant<EnvironmentPreset, Color, std::filesystem::path>;

enum class BackgroundPreset : std::uint8_t { transparent, env };
using BackgroundChoice = std::variant<BackgroundPreset, Color, std::filesystem::path>;

/// `automatic` meters the first frame of a sequence. Left `unset`, that is done where the scene's own lights are the
/// only light, and otherwise the exposure is 0.
enum class ExposurePreset : std::uint8_t { unset, automatic };
using ExposureChoice = std::variant<ExposurePreset, double>;

/// `automatic` is a model's own folder, and a `textures` folder beside that.
enum class AssetPreset : std::uint8_t { automatic, none };
using AssetRoot = std::variant<AssetPreset, std::filesystem::path>;

#pragma GCC diagnostic pop

/// A value for a shader's variable.
template <class Value>
struct Assignment {
    std::string name;
    Value value;
};
using UniformValue = Assignment<std::vector<double>>;
using TextureFile = Assignment<std::filesystem::path>;

/// One member for each entry of options.def, which says what it means.
struct Options {
#define TONDO_OPTION(Type, name, default_value, ...) Type name = default_value;  // NOLINT(bugprone-macro-parentheses)
#include "tondo/options.def"
#undef TONDO_OPTION
};

/// Throws `UsageError` if a value is out of its range, or if two contradict each other.
TONDO_API void validate(const Options& options);

/// An option as a user wrote it.
struct Setting {
    std::string name;              ///< Such as "sun_intensity".
    std::string value;             ///< As on the command line.
    std::filesystem::path folder;  ///< Where a relative path in `value` starts.
};

/// Sets options, and puts those that the settings contradict back to their defaults, so that a later call wins over an
/// earlier one. Throws `UsageError` for settings that are unknown, malformed, out of range or at odds with each other.
TONDO_API void configure(Options& options, std::span<const Setting> settings);

/// What a front end needs to offer an option.
struct OptionInfo {
    std::string name;  ///< "sun_intensity"
    std::string flag;  ///< "--sun-intensity"
    char letter = 0;   ///< Of the short flag, if there is one.
    std::string group;
    std::string value_name;     ///< "X,Y,Z", "on|off"
    std::string default_value;  ///< Empty if there is none.
    std::string range;          ///< In words; empty if any value will do.
    std::string help;
    std::vector<std::string> excludes;  ///< The names of the options that it contradicts.
    bool is_switch = false;             ///< Its flag needs no value.
    bool is_list = false;
};

/// Every option, group by group.
TONDO_API std::vector<OptionInfo> describe_options();

/// A message that says that there is no such flag, and names the nearest.
TONDO_API std::string unknown_flag(std::string_view flag);

}  // namespace tondo
