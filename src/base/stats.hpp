#pragma once

#include <chrono>

#include "tondo/stats.hpp"

namespace tondo {

/// Adds its lifetime to a stage's time.
class StageTimer {
public:
    StageTimer(Stats& stats, const std::string& stage) : total_(stats.milliseconds[stage]) {}
    StageTimer(const StageTimer&) = delete;
    StageTimer& operator=(const StageTimer&) = delete;
    ~StageTimer() { total_ += std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    double& total_;
    Clock::time_point start_ = Clock::now();
};

}  // namespace tondo
