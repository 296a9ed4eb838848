#pragma once

// The one wrapper around the thread pool. It keeps working in a child after `fork`.

#include <cstddef>
#include <functional>

namespace tondo {

/// Runs `work`, whose parallel loops then use `threads` threads. 0 keeps the count of an enclosing call, or else takes
/// every processor that this process may use.
void with_threads(int threads, const std::function<void()>& work);

/// How many threads a loop started here may use.
int thread_count();

/// Runs `work`, in which a library starts loops of its own on the same pool, on at most `thread_count()` threads.
void lend_threads(const std::function<void()>& work);

/// Calls `work(index, worker)` for each index below `count`. Indices are handed out in order, so put the longest
/// jobs first; the calling thread takes 0. No two calls with the same `worker`, which is below `thread_count()`, run at
/// once. If calls throw, the exception of the lowest index is passed on, so that messages do not depend on timing.
void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& work);

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// Calls `work(begin, end)` for consecutive ranges of `grain` indices. They do not depend on the number of threads.
void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace tondo
