#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

namespace tondo {

/// Bounds the memory that decoding takes by the size of the input. Compression, arrays without data, and data that is
/// named many times would otherwise let a tiny file claim any amount. Threads may share one.
class MemoryBudget {
public:
    /// `fixed` replaces the allowance that grows with the input.
    explicit MemoryBudget(std::optional<std::uint64_t> fixed) : fixed_(fixed) {}

    void add_input(std::uint64_t bytes) { input_ += bytes; }
    std::uint64_t allowed() const;

    /// Counts `bytes` as spent, or throws `Error` if there are not so many left.
    void claim(std::uint64_t bytes) const;

    /// The same, but has `place.fail` name the place if its claim alone is too much.
    template <class Place>
    void claim(std::uint64_t bytes, const Place& place) const {
        if (bytes > allowed()) place.fail("{}", excess(bytes));
        claim(bytes);
    }

    /// Throws the `Error` that says that all is spent.
    [[noreturn]] void fail_as_spent() const;

private:
    std::string excess(std::uint64_t bytes) const;

    std::optional<std::uint64_t> fixed_;
    std::atomic<std::uint64_t> input_ = 0;
    mutable std::atomic<std::uint64_t> spent_ = 0;
};

}  // namespace tondo
