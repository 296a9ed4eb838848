#include "base/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

#include "base/fail.hpp"

namespace tondo {
namespace {

struct ResultHeader {
    std::uint64_t end;
    std::uint64_t size;
};

/// Calls `read` or `write` until all is done, or it fails.
template <class Byte, class Transfer>
bool transfer_all(const Transfer& transfer, int descriptor, Byte* bytes, std::size_t size) {
    while (size > 0) {
        const ssize_t count = transfer(descriptor, bytes, size);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        bytes += count;
        size -= static_cast<std::size_t>(count);
    }
    return true;
}

void lower_limit(int resource, rlim_t most) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = std::min(limit.rlim_cur, most);
    ::setrlimit(resource, &limit);
}

std::uint64_t address_space_in_use() {
    std::uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
}

ChildResult result_of(const std::function<std::string()>& work) {
    try {
        return {ChildResult::End::returned, work()};
    } catch (const std::bad_alloc&) {
        return {ChildResult::End::out_of_memory};
    } catch (const std::exception& error) {
        return {ChildResult::End::threw, error.what()};
    } catch (...) {
        return {ChildResult::End::crashed};
    }
}

[[noreturn]] void be_child(const ChildLimits& limits, const std::function<std::string()>& work, int pipe) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGXCPU}) std::signal(signal, SIG_DFL);
    if (const int nowhere = ::open("/dev/null", O_WRONLY); nowhere >= 0) {
        ::dup2(nowhere, STDOUT_FILENO);
        ::dup2(nowhere, STDERR_FILENO);
    }
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, limits.processor_seconds);
    if (const std::uint64_t in_use = address_space_in_use(); in_use > 0) lower_limit(RLIMIT_AS, in_use + limits.bytes);

    const ChildResult result = result_of(work);
    const ResultHeader header{static_cast<std::uint64_t>(result.end), result.bytes.size()};
    const bool is_sent = transfer_all(::write, pipe, reinterpret_cast<const char*>(&header), sizeof header) &&
                         transfer_all(::write, pipe, result.bytes.data(), result.bytes.size());
    ::_exit(is_sent ? 0 : 1);
}

ChildResult receive_result(int pipe) {
    ResultHeader header{};
    if (!transfer_all(::read, pipe, reinterpret_cast<char*>(&header), sizeof header))
        return {ChildResult::End::crashed};
    ChildResult result{static_cast<ChildResult::End>(header.end)};
    try {
        result.bytes.resize(header.size);
    } catch (const std::bad_alloc&) {
        return {ChildResult::End::out_of_memory};
    }
    if (!transfer_all(::read, pipe, result.bytes.data(), header.size)) return {ChildResult::End::crashed};
    return result;
}

}  // namespace

ChildResult run_in_child(const ChildLimits& limits, const std::function<std::string()>& work) {
    const auto fail_to_start = [](int code) {
        fail("cannot start a process: {}", std::generic_category().message(code));
    };
    std::array<int, 2> pipe{};
    if (::pipe2(pipe.data(), O_CLOEXEC) != 0) fail_to_start(errno);
    const pid_t child = ::fork();
    const int problem = errno;
    if (child == 0) {
        ::close(pipe[0]);
        be_child(limits, work, pipe[1]);
    }
    ::close(pipe[1]);

    ChildResult result = receive_result(pipe[0]);
    ::close(pipe[0]);
    if (child < 0) fail_to_start(problem);
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) return {ChildResult::End::out_of_time};
    return result;
}

}  // namespace tondo
