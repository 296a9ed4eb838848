#include "gil.hpp"

#include <nanobind/nanobind.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "tondo/error.hpp"

namespace tondo::python {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

std::atomic<int> working_threads = 0;
std::atomic<bool> has_python_ended = false;

bool is_main_thread() { return syscall(SYS_gettid) == getpid(); }

/// Not for ever, since one may be reading a pipe that never closes.
void wait_for_working_threads() {
    has_python_ended = true;
    for (const auto start = Clock::now(); working_threads > 0 && Clock::now() - start < 10s;)
        std::this_thread::sleep_for(1ms);
}

}  // namespace

ReleasedGil::ReleasedGil() {
    ++working_threads;
    state_ = PyEval_SaveThread();
}

ReleasedGil::~ReleasedGil() {
    --working_threads;
    try {
        PyEval_RestoreThread(state_);
    } catch (...) {
        // Before 3.14, an ending Python unwinds the thread with pthread_exit, which no destructor may let pass.
        while (true) pause();
    }
}

void stop_work_at_exit() {
    Py_AtExit(wait_for_working_threads);
    pthread_atfork(nullptr, nullptr, [] { working_threads = 0; });
}

ProgressMonitor signal_monitor() {
    return [last = Clock::now()](double /*done*/) mutable {
        if (has_python_ended) throw Error("Python has ended");
        // Python takes signals only on the main thread, and taking the GIL may mean waiting for another.
        if (!is_main_thread() || Clock::now() - last < 50ms) return true;
        const nanobind::gil_scoped_acquire gil;
        if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
        last = Clock::now();
        return true;
    };
}

}  // namespace tondo::python
