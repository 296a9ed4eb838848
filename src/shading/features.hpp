#pragma once

#include <compare>
#include <cstdint>

// A GPU kernel for plain materials is compiled with this at 0, so that features take none of its registers.
#ifndef TONDO_HAS_FEATURES
#define TONDO_HAS_FEATURES 1
#endif

namespace tondo {

/// What a material has besides a diffuse base and one glossy lobe.
enum class Feature : std::uint8_t {
    anisotropy,
    iridescence,
    sheen,
    clearcoat,
    thin_glass,    ///< Transmission through a wall of no thickness.
    solid_glass,   ///< Refraction into a volume.
    translucency,  ///< Diffuse transmission.
    subsurface,
    custom,  ///< A user's function stands in for every lobe.
};

/// A set of them. All lanes of a kernel share one, so a feature that is absent costs nothing.
class Features {
public:
    constexpr Features() = default;
    constexpr Features(Feature feature) : bits_(1U << static_cast<unsigned>(feature)) {}

    /// Whether it has any of `others`.
    constexpr bool has(Features others) const { return TONDO_HAS_FEATURES && (bits_ & others.bits_) != 0; }
    constexpr explicit operator bool() const { return TONDO_HAS_FEATURES && bits_ != 0; }
    constexpr Features& operator|=(Features others) {
        bits_ |= others.bits_;
        return *this;
    }
    auto operator<=>(const Features&) const = default;

private:
    unsigned bits_ = 0;
};

constexpr Features operator|(Features a, Features b) { return a |= b; }
constexpr Features operator|(Feature a, Feature b) { return Features(a) | b; }

inline constexpr Features any_glass = Feature::thin_glass | Feature::solid_glass;
/// Those that take light from behind the surface.
inline constexpr Features any_transmission = any_glass | Feature::translucency;

}  // namespace tondo
