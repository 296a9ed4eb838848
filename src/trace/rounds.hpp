#pragma once

// A picture is sampled in rounds, each over all the blocks that still need it.

#include <functional>

#include "tondo/options.hpp"
#include "tondo/progress.hpp"
#include "trace/shares.hpp"

namespace tondo {

/// Tells the monitor how far the render is, and decides when it is to end early. Threads may share it.
class Pace {
public:
    virtual bool should_stop() const = 0;
    /// So many samples of blocks have been taken.
    virtual void advance(std::size_t block_samples) = 0;

protected:
    ~Pace() = default;
};

inline constexpr int default_path_samples = 64;

struct Rounds {
    int default_samples = default_path_samples;
    /// Begins a round, after `done` samples a pixel, and returns how many more it takes: from 1 to `most`.
    std::function<int(int done, int most)> begin;
    /// Adds them to each of the blocks, and closes those, unless it is stopped.
    std::function<void(std::span<const int> blocks, int samples, Pace& pace)> sample;
    Share share;  ///< The blocks of other shares are left out.
};

/// The first rounds are short, so that there is soon a whole picture and a guess at each pixel's brightness.
constexpr int path_round_size(int done, int most) {
    return std::min(done == 0 ? 1 : done == 1 ? 3 : done == 4 ? 12 : done < 64 ? 16 : 32, most);
}

/// Returns the count of paths.
std::uint64_t sample_in_rounds(const Film& film, const Rounds& rounds, const Options& options,
                               const ProgressMonitor& monitor);

}  // namespace tondo
