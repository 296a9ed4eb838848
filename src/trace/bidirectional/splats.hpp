#pragma once

#include <atomic>

#include "trace/film.hpp"

namespace tondo {

/// The light that paths from the lights bring to any pixel. It is summed in integers, so the order does not matter.
class Splats {
public:
    /// `brightness` is the factor with which the picture will be shown.
    Splats(Size size, int passes, float brightness);

    /// To the colour, and to the light-path passes whose bits are set.
    void add(const Vec2<int>& pixel, const Vec3f& radiance, std::uint32_t passes);
    void count_paths(int count) { path_count_ += count; }
    /// Adds the mean over all paths.
    void develop(Radiance& radiance) const;

private:
    Size size_;
    int layers_;
    double levels_;  ///< For each unit of radiance.
    std::vector<std::atomic<std::int64_t>> sums_;
    std::atomic<std::uint64_t> path_count_ = 0;
};

}  // namespace tondo
