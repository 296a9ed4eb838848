#include "render/values.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "math/srgb.hpp"
#include "trace/light_paths.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_expecting(std::string_view expected, std::string_view text) {
    fail<UsageError>("expected {}, not '{}'", expected, text);
}

/// The whole of `text` as a number, whatever the locale.
template <class Number, class... Base>
std::optional<Number> to_number(std::string_view text, Base... base) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number number{};
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), number, base...);
    return problem == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

template <class Number, std::size_t count>
std::array<Number, count> parse_array(std::string_view text, std::string_view separators, std::string_view expected) {
    const std::vector<std::string_view> parts = split(text, separators);
    if (parts.size() != count) fail_expecting(expected, text);
    std::array<Number, count> numbers{};
    for (std::size_t index = 0; index < count; ++index) {
        const std::optional<Number> number = to_number<Number>(parts[index]);
        if (!number) fail_expecting(expected, text);
        numbers[index] = *number;
    }
    return numbers;
}

/// Tells "sky.hdr" and "maps/sky" from "1,1,0.5" and from a misspelt name.
bool looks_like_path(std::string_view text) {
    const std::string extension = extension_of(text);
    return text.find('/') != std::string_view::npos || std::isalpha(static_cast<unsigned char>(extension[0])) != 0;
}

template <class Preset>
void parse_choice(std::string_view text, std::variant<Preset, Color, fs::path>& value) {
    if (looks_like_path(text)) {
        value = fs::path(text);
    } else if (text.find_first_of("#,") != std::string_view::npos) {
        parse(text, value.template emplace<Color>());
    } else if (const std::optional<std::size_t> preset = find_name(text, names_of(Preset{}))) {
        value = static_cast<Preset>(*preset);
    } else {
        fail<UsageError>("{} A colour (#RRGGBB or R,G,B) or a file will do too.",
                         unknown_word("value", text, split(names_of(Preset{}), "|")));
    }
}

template <class Short>
void parse_colors(std::string_view text, std::variant<Short, ColorList, fs::path>& value) {
    if (looks_like_path(text)) {
        value = fs::path(text);
    } else if (text.starts_with('#')) {
        parse(text, value.template emplace<ColorList>());
    } else {
        parse(text, value.template emplace<Short>());
    }
}

}  // namespace

std::string Range::in_words() const {
    if (without_zero_vector) return "not zero";
    if (low <= -vast) return "";
    if (high >= vast) return formatted("{} {}", without_low ? "above" : "at least", low);
    if (without_low) return formatted("above {} and below {}", low, high);
    return formatted("{:.10} to {:.10}", low, high);
}

std::vector<double> parse_numbers(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view part : split(text, ",")) parse(part, numbers.emplace_back());
    return numbers;
}

std::optional<std::size_t> find_name(std::string_view word, std::string_view names) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> aliases{
        {{"jpeg", "jpg"}, {"glb", "gltf"}, {"+x", "x"}, {"+y", "y"}, {"+z", "z"}, {"true", "on"}, {"false", "off"}}};
    std::string name = lower_case(word);
    for (const auto& [alias, usual] : aliases) {
        if (name == alias) name = usual;
    }
    const std::vector<std::string_view> known = split(names, "|");
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) return std::nullopt;
    return static_cast<std::size_t>(found - known.begin());
}

std::size_t parse_name(std::string_view word, std::string_view names) {
    const std::optional<std::size_t> index = find_name(word, names);
    if (!index) throw UsageError(unknown_word("value", word, split(names, "|")));
    return *index;
}

void parse(std::string_view text, bool& value) { value = parse_name(text, "on|off") == 0; }
void parse(std::string_view text, int& value) {
    value = parse_array<int, 1>(text, ",", "a whole number up to 2147483647")[0];
}
void parse(std::string_view text, double& value) { value = parse_array<double, 1>(text, ",", "a number")[0]; }

void parse(std::string_view text, std::string& value) {
    if (text.empty()) throw UsageError("the value is empty");
    value = text;
}

void parse(std::string_view text, fs::path& value) {
    std::string name;
    parse(text, name);
    value = name;
}

void parse(std::string_view text, Size& value) {
    const auto [width, height] = parse_array<int, 2>(text, "xX,", "a width and height such as 640x480");
    value = {width, height};
}

void parse(std::string_view text, Vec2d& value) {
    const auto [x, y] = parse_array<double, 2>(text, ",", "two numbers with a comma between");
    value = {x, y};
}

void parse(std::string_view text, Vec3d& value) {
    const auto [x, y, z] = parse_array<double, 3>(text, ",", "three numbers X,Y,Z");
    value = {x, y, z};
}

void parse(std::string_view text, Color& value) {
    constexpr std::string_view expected = "a colour as #RRGGBB or R,G,B";
    if (!text.starts_with('#')) {
        const auto [red, green, blue] = parse_array<float, 3>(text, ",", expected);
        value = {{red, green, blue}};
        return;
    }
    const std::optional<unsigned> packed = to_number<unsigned>(text.substr(1), 16);
    if (text.size() != 7 || text[1] == '+' || !packed) fail_expecting(expected, text);
    for (int channel = 0; channel < 3; ++channel) {
        const unsigned level = (*packed >> (16 - 8 * channel)) & 255U;
        value.rgb[channel] = static_cast<float>(exact_linear_from_srgb(level / 255.0));
    }
}

void parse(std::string_view text, ColorList& value) {
    value.colors.clear();
    for (const std::string_view color : split(text, ",")) {
        if (!color.starts_with('#')) fail_expecting("colours such as #000000,#ffffff", text);
        parse(color, value.colors.emplace_back());
    }
}

void parse(std::string_view text, PaletteChoice& value) { parse_colors(text, value); }
void parse(std::string_view text, ColormapChoice& value) { parse_colors(text, value); }

void parse(std::string_view text, Intrinsics& value) {
    const auto [fx, fy, cx, cy] = parse_array<double, 4>(text, ",", "four numbers FX,FY,CX,CY");
    value = {fx, fy, cx, cy};
}

void parse(std::string_view text, ExposureChoice& value) {
    if (find_name(text, "auto")) {
        value = ExposurePreset::automatic;
    } else {
        value = parse_array<double, 1>(text, ",", "a number or auto")[0];
    }
}

void parse(std::string_view text, EnvironmentChoice& value) { parse_choice(text, value); }
void parse(std::string_view text, BackgroundChoice& value) { parse_choice(text, value); }

void parse(std::string_view text, AssetRoot& value) {
    if (const std::optional<std::size_t> preset = find_name(text, names_of(AssetPreset{}))) {
        value = static_cast<AssetPreset>(*preset);
    } else {
        parse(text, value.emplace<fs::path>());
    }
}

void parse(std::string_view text, std::vector<PassChoice>& value) {
    value.clear();
    for (const std::string_view name : split(text, ",")) {
        const std::optional<std::size_t> built_in = find_name(name, names_of(Pass{}));
        const PassChoice pass = built_in ? PassChoice(static_cast<Pass>(*built_in)) : std::string(name);
        if (std::ranges::count(value, pass) == 0) value.push_back(pass);
    }
}

void parse(std::string_view text, std::vector<LightPathPass>& value) {
    value.clear();
    for (const std::string_view pass : split(text, ",")) {
        const std::vector<std::string_view> parts = split(pass, "=");
        if (parts.size() != 2) fail<UsageError>("expected NAME=EXPR, such as caustics=LS+DE, not '{}'", pass);
        value.push_back({std::string(parts[0]), std::string(parts[1])});
    }
}

void parse(std::string_view text, Blur& value) {
    const std::vector<std::string_view> parts = split(text, ":");
    if (parts.size() != 2) fail_expecting("box:RADIUS or gaussian:RADIUS", text);
    parse(parts[0], value.filter);
    parse(parts[1], value.radius);
}

std::string spell(const Blur& value) { return formatted("{}:{}", spell(value.filter), value.radius); }
std::string spell(bool value) { return value ? "on" : "off"; }
std::string spell(int value) { return std::to_string(value); }
std::string spell(double value) { return formatted("{}", value); }
std::string spell(const std::string& value) { return value; }
std::string spell(const fs::path& value) { return value.string(); }
std::string spell(const Size& value) { return formatted("{}x{}", value.width, value.height); }
std::string spell(const Vec2d& value) { return formatted("{},{}", value.x, value.y); }
std::string spell(const Vec3d& value) { return formatted("{},{},{}", value.x, value.y, value.z); }
std::string spell(const Color& value) { return formatted("{},{},{}", value.rgb.x, value.rgb.y, value.rgb.z); }
std::string spell(const Intrinsics& value) { return formatted("{},{},{},{}", value.fx, value.fy, value.cx, value.cy); }
std::string spell(ExposurePreset value) { return value == ExposurePreset::automatic ? "auto" : ""; }

std::string spell(const ColorList& value) {
    std::string text;
    for (const Color& color : value.colors) {
        text += text.empty() ? "#" : ",#";
        for (int channel = 0; channel < 3; ++channel)
            text += formatted("{:02x}", std::lround(255 * exact_srgb_from_linear(color.rgb[channel])));
    }
    return text;
}

std::string spell(const std::vector<PassChoice>& value) {
    std::string text;
    for (const PassChoice& pass : value) text += (text.empty() ? "" : ",") + spell(pass);
    return text;
}

std::string spell(const std::vector<LightPathPass>& value) {
    std::string text;
    for (const auto& [name, expression] : value)
        text += formatted("{}{}={}", text.empty() ? "" : ",", name, expression);
    return text;
}

void check(double value, const Range& range) {
    if (!std::isfinite(value)) fail<UsageError>("{} is not a finite number", value);
    if (std::abs(value) > Range::vast && range.high != Range::any) fail<UsageError>("{} is too large", value);
    const bool too_low = range.without_low ? value <= range.low : value < range.low;
    const bool too_high = range.without_high ? value >= range.high : value > range.high;
    if (too_low || too_high) fail<UsageError>("{:.10} is out of range: it must be {}", value, range.in_words());
}

void check(int value, const Range& range) { check(static_cast<double>(value), range); }

void check(const Size& value, const Range& range) {
    check(value.width, range);
    check(value.height, range);
}

void check(const Vec2d& value, const Range& range) {
    check(value.x, range);
    check(value.y, range);
}

void check(const Vec3d& value, const Range& range) {
    for (int axis = 0; axis < 3; ++axis) check(value[axis], range);
    if (range.without_zero_vector && length(value) == 0) throw UsageError("a direction cannot be zero");
}

void check(const Color& value, const Range& /*range*/) { check(convert<double>(value.rgb), Range::amount()); }

void check(const ColorList& value, const Range& /*range*/) {
    if (value.colors.size() < 2 || value.colors.size() > 256) throw UsageError("give 2 to 256 colours");
    for (const Color& color : value.colors) check(convert<double>(color.rgb), Range::between(0, 1));
}

void check(const Intrinsics& value, const Range& /*range*/) {
    for (const double focal_length : {value.fx, value.fy}) check(focal_length, Range::above(0));
    for (const double centre : {value.cx, value.cy}) check(centre, Range::coordinates());
}

void check(const std::vector<double>& value, const Range& range) {
    for (const double number : value) check(number, range);
}

void check(const std::vector<LightPathPass>& value, const Range& /*range*/) {
    for (const LightPathPass& pass : value) {
        // It goes into paths, and into the names of an EXR file's channels.
        const auto is_plain = [](unsigned char letter) {
            return letter >= 0x80 || std::isalnum(letter) != 0 || letter == '_' || letter == '-';
        };
        if (pass.name.empty() || pass.name.size() > 128 || !std::ranges::all_of(pass.name, is_plain)) {
            fail<UsageError>("'{}' cannot name a pass: use up to 128 letters, digits, _ and -", pass.name);
        }
        if (find_name(pass.name, names_of(Pass{})) || std::ranges::count(value, pass.name, &LightPathPass::name) > 1) {
            fail<UsageError>("there is already a pass called '{}'", pass.name);
        }
    }
    compile_light_paths(value);
}

void check(const std::vector<PassChoice>& value, const Range& /*range*/) {
    if (value.empty()) throw UsageError("no pass is named");
}

}  // namespace tondo
