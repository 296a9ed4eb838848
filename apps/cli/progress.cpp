#include "progress.hpp"

#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <string>

namespace tondo::cli {
namespace {

std::atomic<bool> interrupted{false};

void catch_one_interrupt() {
    struct sigaction action{};
    // A job in the background is told to ignore it.
    if (sigaction(SIGINT, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) return;
    action.sa_handler = [](int /*signal*/) { interrupted = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
}

}  // namespace

Progress::~Progress() {
    if (is_drawn_) std::fputs("\r\033[K", stderr);
}

bool Progress::was_interrupted() { return interrupted; }

bool Progress::update(double done) {
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    if (!has_started_) {
        has_started_ = true;
        start_ = last_drawn_ = now;
        catch_one_interrupt();
    }
    if ((now - last_drawn_ >= 100ms || (done >= 1 && is_drawn_)) && done > 0 && isatty(STDERR_FILENO) != 0) {
        constexpr int width = 30;
        const std::string bar(static_cast<std::size_t>(done * width), '#');
        const long left =
            std::lround(std::ceil(std::chrono::duration<double>(now - start_).count() * (1 - done) / done));
        std::fprintf(stderr, "\r[%-*s] %3.0f%%  %ld:%02ld left\033[K", width, bar.c_str(), std::floor(100 * done),
                     left / 60, left % 60);
        last_drawn_ = now;
        is_drawn_ = true;
    }
    return !interrupted;
}

}  // namespace tondo::cli
