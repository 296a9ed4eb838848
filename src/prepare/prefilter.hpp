#pragma once

// Convolves an environment with GGX lobes. The sky is a quadtree of point lights, and each patch of the result sums a
// cut through it that is fine nearby and coarse far away (Barnes and Hut 1986). So there is no sampling noise, and a
// small sun keeps its place and its power.

#include "shading/environment.hpp"

namespace tondo {

class SkyTree {
public:
    /// The leaves are the pixels of an equirectangular RGB picture whose size is `root_size` times a power of two.
    explicit SkyTree(const Image<float>& panorama);

    static constexpr Size root_size{16, 8};

    /// Fills an octahedral map of `side` + 1 texels each way.
    void convolve(float roughness, int side, RadianceTexel* map) const;

private:
    struct Node {
        Vec3f direction;  ///< Of its centre of brightness.
        float solid_angle;
        Vec3f power;  ///< Radiance times solid angle.
    };
    /// A node is opened if the cosine of its angle to the patch is above the entry for its depth.
    using Thresholds = std::vector<float>;

    void collect(const Vec3f& center, const Thresholds& open_above, std::size_t depth, int x, int y,
                 std::vector<Node>& cut) const;

    std::vector<Image<Node>> levels_;  ///< From the roots down.
};

}  // namespace tondo
