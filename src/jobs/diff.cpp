#include "tondo/diff.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "image/channels.hpp"
#include "math/lanes.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

Channels read_channels(const fs::path& path) {
    const SharedBytes file = read_file(path);
    return within(path.string(), [&] { return decode_channels(file.bytes); });
}

/// A picture without alpha is opaque, and a grey one is the same in each colour.
void complete(Channels& channels, const Channels& other) {
    auto& planes = channels.planes;
    if (other.planes.contains("A") && !planes.contains("A")) planes["A"].assign(channels.size.area(), 1);
    if (other.planes.contains("R") && !planes.contains("R") && planes.contains("Y")) {
        planes["R"] = planes["G"] = planes["B"] = planes["Y"];
        planes.erase("Y");
    }
}

std::string names_in(const Channels& channels) {
    std::string names;
    for (const auto& [name, plane] : channels.planes) names += (names.empty() ? "" : " ") + name;
    return names;
}

double error_between(float a, float b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
    return std::isnan(a - b) ? std::numeric_limits<double>::infinity() : std::abs(double{a} - b);
}

}  // namespace

Difference compare_pictures(const fs::path& first, const fs::path& second) {
    Channels a = read_channels(first);
    Channels b = read_channels(second);
    if (a.size != b.size) {
        fail("{} is {}x{}, but {} is {}x{}", first.string(), a.size.width, a.size.height, second.string(), b.size.width,
             b.size.height);
    }
    if (a.holds_floats != b.holds_floats) {
        fail("{} holds linear values, and {} tone-mapped levels; compare two of one kind",
             (a.holds_floats ? first : second).string(), (a.holds_floats ? second : first).string());
    }
    complete(a, b);
    complete(b, a);
    if (names_in(a) != names_in(b))
        fail("{} has the channels {}, but {} has {}", first.string(), names_in(a), second.string(), names_in(b));

    Difference difference{.errors = {a.size, 1}};
    std::ranges::fill(difference.errors.values, 0);
    double squares = 0;
    for (const auto& [name, plane] : a.planes) {
        const Buffer<float>& other = b.planes.at(name);
        for (std::size_t pixel = 0; pixel < plane.size(); ++pixel) {
            const double error = error_between(plane[pixel], other[pixel]);
            difference.mean_error += error;
            squares += error * error;
            difference.errors.values[pixel] = std::max(difference.errors.values[pixel], static_cast<float>(error));
        }
    }
    const auto count = static_cast<double>(a.size.area() * a.planes.size());
    difference.mean_error /= count;
    difference.rms_error = std::sqrt(squares / count);
    difference.max_error = std::ranges::max(difference.errors.values);
    difference.psnr = -20 * std::log10(difference.rms_error);
    difference.differing_pixels = a.size.area() - std::ranges::count(difference.errors.values, 0.F);
    return difference;
}

Image<std::uint8_t> heat_map(const Image<float>& errors, double scale) {
    constexpr std::array<Vec3f, 5> ramp{{{20, 10, 60}, {110, 30, 130}, {215, 65, 70}, {250, 170, 30}, {255, 255, 255}}};
    Image<std::uint8_t> map(errors.size, 4);
    for (std::size_t pixel = 0; pixel < errors.values.size(); ++pixel) {
        const float error = errors.values[pixel];
        const float place = (error < scale ? static_cast<float>(error / scale) : 1) * (ramp.size() - 1);
        const int stop = min(to_int(place), static_cast<int>(ramp.size()) - 2);
        const Vec3f color = error == 0 ? Vec3f{} : mix(ramp[stop], ramp[stop + 1], place - to_float(stop));
        for (int channel = 0; channel < 3; ++channel) map.values[4 * pixel + channel] = round_to_int(color[channel]);
        map.values[4 * pixel + 3] = 255;
    }
    return map;
}

std::string to_json(const Difference& difference) {
    const auto number = [](double value) { return std::isfinite(value) ? formatted("{:.6g}", value) : "null"; };
    return formatted(
        R"({{"mean_error": {}, "rms_error": {}, "max_error": {}, "psnr": {}, "differing_pixels": {}, "pixels": {}}})",
        number(difference.mean_error), number(difference.rms_error), number(difference.max_error),
        number(difference.psnr), difference.differing_pixels, difference.errors.size.area());
}

}  // namespace tondo
