#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "formats/memory_budget.hpp"
#include "tondo/memory.hpp"

struct zip;

namespace tondo {

/// A zip file in memory. Nothing of it is ever written to a disk. Threads may share one.
class ZipArchive {
public:
    explicit ZipArchive(SharedBytes file);
    ZipArchive(const ZipArchive&) = delete;
    ZipArchive& operator=(const ZipArchive&) = delete;
    ~ZipArchive();

    /// Of each entry, with forward slashes.
    const std::vector<std::string>& names() const { return names_; }

    /// Unpacks the entry of `names()[index]`, once `budget` has allowed its size.
    SharedBytes read(std::size_t index, const MemoryBudget& budget) const;

private:
    /// With `is_raw`, the bytes as they are stored.
    Buffer<std::uint8_t> read_entry(std::size_t index, std::size_t size, bool is_raw) const;

    SharedBytes file_;
    zip* archive_ = nullptr;
    std::vector<std::string> names_;
    mutable std::mutex lock_;
};

}  // namespace tondo
