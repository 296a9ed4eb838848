// The loops that are built on the pool's one.

#include <algorithm>

#include "base/parallel.hpp"

namespace tondo {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    parallel_for(count, [&](std::size_t index, int /*worker*/) { work(index); });
}

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
    parallel_for((count + grain - 1) / grain,
                 [&](std::size_t range) { work(range * grain, std::min(count, (range + 1) * grain)); });
}

}  // namespace tondo
