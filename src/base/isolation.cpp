#include "base/isolation.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/fail.hpp"

namespace tondo {
namespace {

std::uint64_t page_bytes() { return static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)); }

/// The limit on data counts memory that can be written, and not the addresses that allocators and drivers reserve.
void limit_memory(std::uint64_t bytes) {
    std::array<std::uint64_t, 6> pages{};  // The last is data and stack.
    std::ifstream usage("/proc/self/statm");
    for (std::uint64_t& count : pages) usage >> count;
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, pages.back() * page_bytes() + bytes);
    setrlimit(RLIMIT_DATA, &limit);
}

/// It must never return into the parent's code, so an exception that escapes ends it.
[[noreturn]] void be_child(const std::function<std::string()>& work, std::uint64_t bytes, pid_t parent,
                           int result) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    // Ctrl-C is for the parent, which then ends its children; the parent's other handlers are not for a child.
    std::signal(SIGINT, SIG_IGN);
    for (const int signal : {SIGTERM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) std::signal(signal, SIG_DFL);
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    limit_memory(bytes);
    const std::string text = work();
    _exit(std::cmp_equal(write(result, text.data(), text.size()), text.size()) ? 0 : 1);
}

}  // namespace

Isolated::Isolated(const std::function<std::string()>& work, const ProcessLimits& limits)
    : time_limit_(limits.seconds), result_(memfd_create("result", MFD_CLOEXEC)) {
    const pid_t parent = getpid();
    std::array ends{-1, -1};
    const bool is_ready = result_.is_open() && pipe2(ends.data(), O_CLOEXEC) == 0;
    lifeline_ = Descriptor(ends[0]);
    const Descriptor childs_end(ends[1]);
    child_ = is_ready ? fork() : -1;
    if (child_ == 0) be_child(work, limits.bytes, parent, result_.number());
    if (child_ < 0) fail("cannot start a worker process: {}", std::generic_category().message(errno));
}

Isolated::~Isolated() { end(); }

void Isolated::end() {
    if (child_ == 0) return;
    kill(child_, SIGKILL);
    while (waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
    }
    child_ = 0;
}

std::string Isolated::read_result() const {
    std::string text(static_cast<std::size_t>(std::max<off_t>(lseek(result_.number(), 0, SEEK_END), 0)), '\0');
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(pread(result_.number(), text.data(), text.size(), 0), 0)));
    return text;
}

std::optional<Isolated::Outcome> Isolated::poll() {
    int status = 0;
    if (waitpid(child_, &status, WNOHANG) == 0) {
        if (seconds() < time_limit_) return std::nullopt;
        end();
        return Outcome{Ending::timed_out, formatted("it was given up after {} s", time_limit_)};
    }
    child_ = 0;
    if (WIFSIGNALED(status)) {
        const char* const name = strsignal(WTERMSIG(status));  // NOLINT(concurrency-mt-unsafe): glibc's is
        return Outcome{Ending::crashed, formatted("its process ended with signal {} ({})", WTERMSIG(status), name)};
    }
    std::string text = read_result();
    if (WEXITSTATUS(status) == 0 && !text.empty()) return Outcome{Ending::finished, std::move(text)};
    return Outcome{Ending::crashed, formatted("its process ended with status {}", WEXITSTATUS(status))};
}

void Isolated::wait_for_any(std::span<const Isolated* const> processes) {
    constexpr int longest_milliseconds = 50;
    std::vector<pollfd> watched;
    for (const Isolated* const process : processes) watched.push_back({.fd = process->lifeline_.number()});
    // A process closes its files a moment before it can be waited for.
    if (::poll(watched.data(), watched.size(), longest_milliseconds) > 0)
        std::this_thread::sleep_for(std::chrono::microseconds(100));
}

Isolated::Outcome Isolated::wait() {
    while (true) {
        if (std::optional<Outcome> outcome = poll()) return std::move(*outcome);
        wait_for_any(std::array{&std::as_const(*this)});
    }
}

std::uint64_t available_memory() {
    std::uint64_t bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
    for (const char* const path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (std::uint64_t limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
    }
    return bytes;
}

}  // namespace tondo
