#pragma once

#include <array>

#include "render/cameras.hpp"

namespace tondo {

/// Holds several poses of a scene. It knows how far they reach in a grid of directions, and as reach is convex in the
/// direction, interpolating between those never falls short.
class SweptExtent {
public:
    SweptExtent() { reaches_.fill(-Bounds::infinity); }

    void add(const Extent& extent);
    /// It refers to this.
    Extent extent() const;

private:
    static constexpr int side = 7;
    static Vec3d direction_at(int face, double u, double v);

    Bounds bounds_;
    Vec3d origin_{};
    std::array<double, std::size_t{6} * side * side> reaches_{};
};

}  // namespace tondo
