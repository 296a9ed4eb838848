#include "progress.hpp"

#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <string>
#include <utility>

namespace tondo::cli {
namespace {

std::atomic<std::chrono::steady_clock::rep> interrupted_at{0};

void on_interrupt(int signal) {
    // `timeout` and some shells send one interrupt twice.
    constexpr std::chrono::steady_clock::duration echo = std::chrono::milliseconds(300);
    const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
    if (std::chrono::steady_clock::rep first = 0;
        interrupted_at.compare_exchange_strong(first, now) || now - first < echo.count())
        return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void catch_interrupts() {
    // A job in the background is told to ignore them.
    if (std::signal(SIGINT, on_interrupt) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

}  // namespace

void Progress::wipe() {
    if (std::exchange(is_drawn_, false)) std::fputs("\r\033[K", stderr);
}

bool Progress::was_interrupted() { return interrupted_at != 0; }

bool Progress::update(double done) {
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    if (!has_started_) {
        has_started_ = true;
        start_ = last_drawn_ = now;
        catch_interrupts();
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
    return !was_interrupted();
}

}  // namespace tondo::cli
