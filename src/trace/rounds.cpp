#include "trace/rounds.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <numeric>

namespace tondo {
namespace {

/// With a time limit alone. Sums of floats stay true up to about here.
constexpr int most_samples = 1 << 20;
/// Before this many, a block's noise cannot be told.
constexpr int least_adaptive_samples = 16;

class TimedPace final : public Pace {
public:
    TimedPace(const ProgressMonitor& monitor, std::optional<double> time_limit)
        : monitor_(monitor), time_limit_(time_limit) {}

    /// The time limit lets the first round finish, so that the picture has no holes.
    bool should_stop() const override { return is_cancelled_ || (!is_first_round_ && time_spent() >= 1); }

    void advance(std::size_t block_samples) override {
        const std::scoped_lock lock(mutex_);
        done_ += static_cast<double>(block_samples);
        if (monitor_ && !monitor_(std::min(1.0, std::max(done_ / work_, time_spent())))) is_cancelled_ = true;
    }

    void begin_round(bool is_first, double work_left) {
        is_first_round_ = is_first;
        work_ = done_ + work_left;
    }

private:
    double time_spent() const {
        return time_limit_ ? std::chrono::duration<double>(Clock::now() - start_).count() / *time_limit_ : 0;
    }

    using Clock = std::chrono::steady_clock;
    const ProgressMonitor& monitor_;
    std::optional<double> time_limit_;
    Clock::time_point start_ = Clock::now();
    std::mutex mutex_;
    double work_ = 1;
    double done_ = 0;
    bool is_first_round_ = true;
    std::atomic<bool> is_cancelled_ = false;
};

}  // namespace

std::uint64_t sample_in_rounds(const Film& film, const Rounds& rounds, const Options& options,
                               const ProgressMonitor& monitor) {
    const bool is_endless = options.time_limit && options.mode != Mode::whitted;
    const int wanted = options.spp.value_or(is_endless ? most_samples : rounds.default_samples);
    // The other modes have no noise, or a part of it that a pixel's own samples do not show.
    const bool is_adaptive = options.adaptive && options.mode == Mode::path;
    std::vector<int> blocks(film.blocks.size());
    std::iota(blocks.begin(), blocks.end(), 0);
    std::erase_if(blocks, [&](int block) { return !rounds.share.has_row(film.blocks[block].corner.y); });
    TimedPace pace(monitor, options.time_limit);
    for (int done = 0; done < wanted && !blocks.empty();) {
        pace.begin_round(done == 0, static_cast<double>(blocks.size()) * (wanted - done));
        if (pace.should_stop()) break;
        const int samples = rounds.begin(done, wanted - done);
        rounds.sample(blocks, samples, pace);
        done += samples;
        if (is_adaptive && done >= least_adaptive_samples)
            std::erase_if(blocks, [&](int block) { return film.blocks[block].noise < options.noise; });
    }
    std::uint64_t paths = 0;
    for (const FilmBlock& block : film.blocks) paths += std::uint64_t{FilmBlock::pixel_count} * block.samples;
    return paths;
}

}  // namespace tondo
