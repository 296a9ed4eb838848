#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace tondo {

struct ChildLimits {
    std::uint64_t bytes;  ///< Of memory, beyond what this process has.
    std::uint64_t processor_seconds;
};

struct ChildResult {
    enum class End : std::uint8_t { returned, threw, out_of_memory, out_of_time, crashed };
    End end;
    std::string bytes;  ///< What the work returned, or the message of what it threw.
};

/// Runs `work` in a forked copy of this process, so that a library which crashes, hangs or takes all memory on a bad
/// file harms nothing else. The child has one thread, and dies with its parent.
ChildResult run_in_child(const ChildLimits& limits, const std::function<std::string()>& work);

}  // namespace tondo
