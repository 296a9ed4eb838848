#pragma once

#include "raster/grid.hpp"
#include "realtime/lighting.hpp"

namespace tondo {

/// The lights that may reach one tile.
class LightList {
public:
    void gather(const Lighting& lighting, const Tile& tile);

    /// Calls `visit(source)`, in order, for each light whose range reaches the box around `positions`.
    template <class Visit>
    TONDO_KERNEL void for_each_near(const Vec3<TwinFloats>& positions, const Visit& visit) const {
        if (!has_ranges_) {
            for (const Lighting::Source* const source : sources_) visit(*source);
            return;
        }
        const Vec3f low =
            each(positions, [](const TwinFloats& values) { return reduce_min(min(values.first, values.second)); });
        const Vec3f high =
            each(positions, [](const TwinFloats& values) { return reduce_max(max(values.first, values.second)); });
        for (std::size_t group = 0; group < spheres_.size(); ++group) {
            const Spheres& spheres = spheres_[group];
            const auto gap2 = [&](int axis) {
                const Floats center = load(spheres.center[axis].data());
                return square(center - clamp(center, low[axis], high[axis]));
            };
            for_each_lane(bits_of(gap2(0) + gap2(1) + gap2(2) < load(spheres.range2.data())),
                          [&](int lane) { visit(*sources_[group * lane_count + lane]); });
        }
    }

private:
    struct Spheres {
        Vec3<std::array<float, lane_count>> center{};
        std::array<float, lane_count> range2{};
    };

    std::vector<const Lighting::Source*> sources_;
    std::vector<Spheres> spheres_;
    bool has_ranges_ = false;
};

}  // namespace tondo
