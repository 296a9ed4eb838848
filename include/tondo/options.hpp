#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tondo/camera.hpp"
#include "tondo/image.hpp"

namespace tondo {

enum class Mode : std::uint8_t { raster };
enum class Pass : std::uint8_t { color, depth, distance, normal, position, albedo, id, uv };
enum class ToneCurve : std::uint8_t { neutral, aces, agx, reinhard, none };
enum class FileFormat : std::uint8_t { png, jpg, webp, exr, npy, rgba };
enum class ModelFormat : std::uint8_t { gltf, ply, stl, toml };

/// Linear RGB.
struct Color {
    Vec3f rgb{};
    bool operator==(const Color&) const = default;
};

/// `automatic` is the studio, unless the scene's own lights light it.
enum class EnvironmentPreset : std::uint8_t { automatic, studio, none };
using EnvironmentChoice = std::variant<EnvironmentPreset, Color, std::filesystem::path>;

enum class BackgroundPreset : std::uint8_t { transparent, env };
using BackgroundChoice = std::variant<BackgroundPreset, Color, std::filesystem::path>;

/// `automatic` meters the first frame of a sequence. Left `unset`, that is done where the scene's own lights are the
/// only light, and otherwise the exposure is 0.
enum class ExposurePreset : std::uint8_t { unset, automatic };
using ExposureChoice = std::variant<ExposurePreset, double>;

struct Options {
    // Output.
    std::string output;
    std::optional<FileFormat> format;
    Size size{1024, 1024};
    std::vector<Pass> pass{Pass::color};
    double depth_scale = 1000;
    int quality = 90;
    // Input.
    std::optional<ModelFormat> input_format;
    std::optional<Axis> input_up;
    Axis world_up = Axis::y;
    bool normalize = false;
    std::string scene;
    std::optional<double> time;
    // Camera.
    std::optional<Vec3d> eye;
    std::optional<Vec3d> target;
    std::optional<Vec3d> up;
    std::optional<double> fov;
    double azimuth = 30;
    double elevation = 20;
    std::optional<double> distance;
    double fill = 0.9;
    std::string camera;
    std::optional<double> ortho;
    std::optional<Intrinsics> intrinsics;
    std::filesystem::path views;
    std::optional<int> orbit;
    // Light.
    EnvironmentChoice env = EnvironmentPreset::automatic;
    double env_rotation = 0;
    double env_intensity = 1;
    std::optional<Vec3d> sun;
    double sun_intensity = 3.141592653589793;
    BackgroundChoice background = BackgroundPreset::transparent;
    // Look.
    Mode mode = Mode::raster;
    bool shadows = true;
    bool ao = true;
    int aa = 4;
    ToneCurve tonemap = ToneCurve::neutral;
    ExposureChoice exposure = ExposurePreset::unset;
    // Running.
    int threads = 0;
    bool stats = false;
};

/// Throws `UsageError` if a value is out of its range.
TONDO_API void validate(const Options& options);

}  // namespace tondo
