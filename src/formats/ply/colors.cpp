#include "formats/ply/colors.hpp"

#include <algorithm>
#include <cmath>

#include "math/srgb.hpp"

namespace tondo::ply {
namespace {

int largest_code(Type type) { return type == Type::uint16 ? UINT16_MAX : UINT8_MAX; }

/// Some exporters declare floats, but write codes from 0 to 255.
bool holds_codes(Type type, const std::vector<Vec4f>& colors) {
    if (type < Type::float32) return true;
    const auto is_code = [](float value) { return value == std::floor(value) && value <= UINT8_MAX; };
    return std::ranges::any_of(colors, [](const Vec4f& color) { return std::max({color.x, color.y, color.z}) > 1; }) &&
           std::ranges::all_of(colors, [&](const Vec4f& c) { return is_code(c.x) && is_code(c.y) && is_code(c.z); });
}

void decode_srgb(std::vector<Vec4f>& colors, int largest) {
    const std::vector<float> table = linear_from_codes(largest);
    const auto linear = [&](float code) {
        return code > 0 ? table[static_cast<std::size_t>(std::min(code, static_cast<float>(largest)))] : 0;
    };
    for (Vec4f& color : colors) color = {linear(color.x), linear(color.y), linear(color.z), color.w};
}

/// An alpha that is 0 throughout was never filled in, and means opaque.
void decode_alpha(std::vector<Vec4f>& colors, Type type) {
    float highest = 0;
    for (const Vec4f& color : colors) highest = std::max(highest, color.w);
    const auto opaque = static_cast<float>(type < Type::float32 || highest > 1 ? largest_code(type) : 1);
    for (Vec4f& color : colors) color.w = highest == 0 ? 1 : std::clamp(color.w / opaque, 0.0F, 1.0F);
}

}  // namespace

ColorColumns::ColorColumns(const Element& element)
    : red_(element.find_value({"red", "diffuse_red", "r"})),
      green_(element.find_value({"green", "diffuse_green", "g"})),
      blue_(element.find_value({"blue", "diffuse_blue", "b"})),
      alpha_(element.find_value({"alpha", "diffuse_alpha", "a"})) {
    if (!green_ || !blue_) red_.reset();
    if (!red_) return;
    color_type_ = element.properties[*red_].type;
    if (alpha_) alpha_type_ = element.properties[*alpha_].type;
    colors_.reserve(element.count);
}

std::vector<Vec4f> ColorColumns::take() {
    if (holds_codes(color_type_, colors_)) decode_srgb(colors_, largest_code(color_type_));
    decode_alpha(colors_, alpha_type_);
    return std::move(colors_);
}

}  // namespace tondo::ply
