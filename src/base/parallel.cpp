#include "base/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace tondo {
namespace {

/// The thread count of the enclosing `with_threads`, or 0 outside any.
thread_local int current_threads = 0;

class ThreadCountScope {
public:
    explicit ThreadCountScope(int threads) : outer_(std::exchange(current_threads, threads)) {}
    ThreadCountScope(const ThreadCountScope&) = delete;
    ThreadCountScope& operator=(const ThreadCountScope&) = delete;
    ~ThreadCountScope() { current_threads = outer_; }

private:
    int outer_;
};

// A child inherits oneTBB's record of workers but not the workers, and may wait for them for ever. So they are ended
// before a fork, and each side starts its own when it next needs them. That cannot be done while another thread of the
// parent holds on to the pool; such a child keeps away from oneTBB, and works on one thread.
std::atomic<int> open_arenas{0};
std::atomic<std::uint64_t> arenas_opened{0};
std::atomic<bool> pool_is_usable{true};
/// How many arenas had been opened when the pool was found to have ended, if it was.
thread_local std::optional<std::uint64_t> pool_ended_after;

void end_pool_before_fork() {
    pool_ended_after.reset();
    const std::uint64_t opened = arenas_opened;
    if (!pool_is_usable || open_arenas > 0) return;
    if (opened > 0) {
        tbb::task_scheduler_handle handle{tbb::attach{}};
        if (!tbb::finalize(handle, std::nothrow)) return;
    }
    pool_ended_after = opened;
}

/// Another thread may have started the pool again in the moment before the fork.
void adopt_pool_in_child() { pool_is_usable = pool_ended_after == arenas_opened.load(); }

// At once, since a fork in the middle of doing it on first use would leave the child waiting for that to end.
[[maybe_unused]] const int fork_is_watched = pthread_atfork(end_pool_before_fork, nullptr, adopt_pool_in_child);

struct OpenArena {
    OpenArena() {
        ++open_arenas;
        ++arenas_opened;
    }
    OpenArena(const OpenArena&) = delete;
    OpenArena& operator=(const OpenArena&) = delete;
    ~OpenArena() { --open_arenas; }
};

void run_in_arena(int threads, const std::function<void()>& work) {
    const OpenArena open;
    const int processors = tbb::info::default_concurrency();
    if (threads == processors) {
        work();
        return;
    }
    std::optional<tbb::global_control> more_workers;
    if (threads > processors) more_workers.emplace(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute(work);
}

}  // namespace

int thread_count() {
    if (!pool_is_usable) return 1;
    return current_threads > 0 ? current_threads : tbb::info::default_concurrency();
}

void with_threads(int threads, const std::function<void()>& work) {
    if (threads == 0 || !pool_is_usable) threads = thread_count();
    const bool needs_arena = threads > 1 && threads != current_threads;
    const auto counted_work = [&] {
        const ThreadCountScope scope(threads);
        work();
    };
    if (needs_arena) {
        run_in_arena(threads, counted_work);
    } else {
        counted_work();
    }
}

void lend_threads(const std::function<void()>& work) {
    const OpenArena open;
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, thread_count());
    tbb::this_task_arena::isolate(work);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& work) {
    const int threads = thread_count();
    const int workers = static_cast<int>(std::min(count, static_cast<std::size_t>(threads)));
    if (workers <= 1) {
        for (std::size_t index = 0; index < count; ++index) work(index, 0);
        return;
    }

    std::atomic<std::size_t> next{1};
    std::mutex failure_lock;
    std::size_t failed_index = count;
    std::exception_ptr failure;
    const auto take_indices = [&](int worker) {
        const ThreadCountScope scope(threads);
        // The first is the caller's. If it had loops of its own, a caller that waited could not help with them.
        for (std::size_t index = worker == 0 ? 0 : next++; index < count; index = next++) {
            try {
                work(index, worker);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(failure_lock);
                if (index < failed_index) failure = std::current_exception();
                failed_index = std::min(failed_index, index);
            }
        }
    };
#ifdef __SANITIZE_THREAD__
    // ThreadSanitizer cannot see how oneTBB orders its tasks, and would take every hand-over for a race.
    std::vector<std::jthread> helpers;
    for (int worker = 1; worker < workers; ++worker) helpers.emplace_back(take_indices, worker);
    take_indices(0);
    helpers.clear();
#else
    // Without isolation a thread that waits for this loop could take up an enclosing one, in the middle of a call.
    const auto loop = [&] { tbb::parallel_for(0, workers, take_indices, tbb::simple_partitioner()); };
    with_threads(threads, [&] { tbb::this_task_arena::isolate(loop); });
#endif
    if (failure) std::rethrow_exception(failure);
}

}  // namespace tondo
