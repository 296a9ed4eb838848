#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "base/parallel.hpp"

namespace tondo {

/// Moves the parts into one.
template <class Result>
std::vector<Result> joined(std::vector<std::vector<Result>>& parts) {
    std::size_t total = 0;
    for (const std::vector<Result>& part : parts) total += part.size();
    std::vector<Result> all;
    all.reserve(total);
    for (std::vector<Result>& part : parts) std::ranges::move(part, std::back_inserter(all));
    return all;
}

/// Calls `work(index, results)` for each index below `count`, in parallel, and returns all that the calls append to
/// `results`, in order.
template <class Result, class Work>
std::vector<Result> gather_in_order(std::size_t count, std::size_t grain, const Work& work) {
    std::vector<std::vector<Result>> parts(count / grain + 1);
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) work(index, parts[begin / grain]);
    });
    return joined(parts);
}

}  // namespace tondo
