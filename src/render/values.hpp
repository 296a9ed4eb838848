#pragma once

// How values are spelt, on the command line and in scene files. Bad ones throw `UsageError`, whose message gives the
// cause; the caller adds the flag or the line.

#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "render/names.hpp"

namespace tondo {

/// The numbers that a value may hold. They are always finite.
struct Range {
    static constexpr double any = std::numeric_limits<double>::infinity();
    /// Beyond real use, and small enough for `float` to hold its square.
    static constexpr double vast = 1e18;

    double low = -any;
    double high = any;
    bool without_low = false;
    bool without_high = false;
    bool without_zero_vector = false;

    static constexpr Range between(double from, double to) { return {from, to}; }
    static constexpr Range inside(double from, double to) { return {from, to, true, true}; }
    static constexpr Range above(double from) { return {from, vast, true}; }
    static constexpr Range amount() { return {0, vast}; }
    static constexpr Range coordinates() { return {-vast, vast}; }
    static constexpr Range direction() { return {.low = -vast, .high = vast, .without_zero_vector = true}; }

    /// For the reference: "1 to 100", "above 0". It leaves out bounds that no real use meets.
    std::string in_words() const;
};

/// Numbers with commas between.
std::vector<double> parse_numbers(std::string_view text);

/// The index of `word` among the `names` of an enumeration, in either case or under another usual name.
std::optional<std::size_t> find_name(std::string_view word, std::string_view names);
std::size_t parse_name(std::string_view word, std::string_view names);

// For each type: `parse` reads it, `spell` writes it, `form_of` stands for it in help, and `check` holds it to a range.

void parse(std::string_view text, bool& value);
void parse(std::string_view text, int& value);
void parse(std::string_view text, double& value);
void parse(std::string_view text, std::string& value);
void parse(std::string_view text, std::filesystem::path& value);
void parse(std::string_view text, Size& value);
void parse(std::string_view text, Vec2d& value);
void parse(std::string_view text, Vec3d& value);
void parse(std::string_view text, Color& value);
void parse(std::string_view text, ColorList& value);
void parse(std::string_view text, PaletteChoice& value);
void parse(std::string_view text, ColormapChoice& value);
void parse(std::string_view text, Intrinsics& value);
void parse(std::string_view text, Blur& value);
void parse(std::string_view text, ExposureChoice& value);
void parse(std::string_view text, EnvironmentChoice& value);
void parse(std::string_view text, BackgroundChoice& value);
void parse(std::string_view text, AssetRoot& value);
void parse(std::string_view text, std::vector<PassChoice>& value);
void parse(std::string_view text, std::vector<LightPathPass>& value);
inline void parse(std::string_view text, std::vector<double>& value) { value = parse_numbers(text); }
void parse(std::string_view text, std::vector<std::filesystem::path>& value);
void parse(std::string_view text, std::vector<UniformValue>& value);
void parse(std::string_view text, std::vector<TextureFile>& value);
template <Named Enum>
void parse(std::string_view text, Enum& value) {
    value = static_cast<Enum>(parse_name(text, names_of(value)));
}
template <class T>
void parse(std::string_view text, std::optional<T>& value) {
    parse(text, value.emplace());
}

std::string spell(bool value);
std::string spell(int value);
std::string spell(double value);
std::string spell(const std::string& value);
std::string spell(const std::filesystem::path& value);
std::string spell(const Size& value);
std::string spell(const Vec2d& value);
std::string spell(const Vec3d& value);
std::string spell(const Color& value);
std::string spell(const ColorList& value);
std::string spell(const Intrinsics& value);
std::string spell(const Blur& value);
std::string spell(ExposurePreset value);
std::string spell(const std::vector<PassChoice>& value);
std::string spell(const std::vector<LightPathPass>& value);
std::string spell(const std::vector<std::filesystem::path>& value);
std::string spell(const std::vector<UniformValue>& value);
std::string spell(const std::vector<TextureFile>& value);
template <Named Enum>
std::string spell(Enum value) {
    return std::string(name_of(value));
}
template <class... Choices>
std::string spell(const std::variant<Choices...>& value) {
    return std::visit([](const auto& choice) { return spell(choice); }, value);
}
template <class T>
std::string spell(const std::optional<T>& value) {
    return value ? spell(*value) : "";
}

inline std::string form_of(bool /*type*/) { return "on|off"; }
inline std::string form_of(int /*type*/) { return "N"; }
inline std::string form_of(double /*type*/) { return "NUMBER"; }
inline std::string form_of(const std::string& /*type*/) { return "TEXT"; }
inline std::string form_of(const std::filesystem::path& /*type*/) { return "FILE"; }
inline std::string form_of(const Size& /*type*/) { return "WxH"; }
inline std::string form_of(const Color& /*type*/) { return "COLOR"; }
inline std::string form_of(const PaletteChoice& /*type*/) { return "N|COLORS|FILE"; }
inline std::string form_of(const ColormapChoice& /*type*/) {
    return std::string(names_of(Colormap{})) + "|COLORS|FILE";
}
inline std::string form_of(const Vec2d& /*type*/) { return "X,Y"; }
inline std::string form_of(const Vec3d& /*type*/) { return "X,Y,Z"; }
inline std::string form_of(const Blur& /*type*/) { return "box|gaussian:RADIUS"; }
inline std::string form_of(const Intrinsics& /*type*/) { return "FX,FY,CX,CY"; }
inline std::string form_of(const AssetRoot& /*type*/) { return "auto|none|FOLDER"; }
inline std::string form_of(const ExposureChoice& /*type*/) { return "EV|auto"; }
inline std::string form_of(const std::vector<LightPathPass>& /*type*/) { return "NAME=EXPR"; }
inline std::string form_of(const std::vector<PassChoice>& /*type*/) { return std::string(names_of(Pass{})); }
template <Named Enum>
std::string form_of(Enum type) {
    return std::string(names_of(type));
}
template <Named Preset>
std::string form_of(const std::variant<Preset, Color, std::filesystem::path>& /*type*/) {
    return form_of(Preset{}) + "|COLOR|FILE";
}
template <class T>
std::string form_of(const std::vector<T>& /*type*/) {
    return "LIST";
}
template <class T>
std::string form_of(const std::optional<T>& /*type*/) {
    return form_of(T{});
}

/// Types that hold no number.
template <class T>
void check(const T& /*value*/, const Range& /*range*/) {}
void check(int value, const Range& range);
void check(double value, const Range& range);
void check(const Size& value, const Range& range);
void check(const Vec2d& value, const Range& range);
void check(const Vec3d& value, const Range& range);
void check(const Color& value, const Range& range);
void check(const ColorList& value, const Range& range);
void check(const Intrinsics& value, const Range& range);
inline void check(const Blur& value, const Range& range) { check(value.radius, range); }
void check(const std::vector<double>& value, const Range& range);
void check(const std::vector<PassChoice>& value, const Range& range);
void check(const std::vector<LightPathPass>& value, const Range& range);
template <class... Choices>
void check(const std::variant<Choices...>& value, const Range& range) {
    std::visit([&](const auto& choice) { check(choice, range); }, value);
}
template <class T>
void check(const std::optional<T>& value, const Range& range) {
    if (value) check(*value, range);
}

}  // namespace tondo
