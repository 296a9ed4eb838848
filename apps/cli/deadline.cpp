#include "deadline.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace tondo::cli {
namespace {

const std::chrono::steady_clock::time_point process_start = std::chrono::steady_clock::now();
std::array<char, 96> deadline_message{};

/// An output that is not finished has no name yet, so there is nothing to clear away.
void on_deadline(int /*signal*/) {
    std::ignore = ::write(STDERR_FILENO, deadline_message.data(), std::strlen(deadline_message.data()));
    ::_exit(1);
}

}  // namespace

void set_deadline(std::optional<double> seconds) {
    if (!seconds) return;
    std::snprintf(deadline_message.data(), deadline_message.size(), "tondo: given up after %g s (--timeout)\n",
                  *seconds);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - process_start;
    constexpr double million = 1e6;
    constexpr double longest = 1e8;
    const long left = std::lround(std::clamp(*seconds - spent.count(), 1 / million, longest) * million);
    const itimerval timer{.it_value = {left / static_cast<long>(million), left % static_cast<long>(million)}};
    std::signal(SIGALRM, on_deadline);
    ::setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace tondo::cli
