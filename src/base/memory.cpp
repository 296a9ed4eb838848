#include "tondo/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <span>

#include "base/integers.hpp"
#include "base/spare_memory.hpp"

namespace tondo {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::align_val_t cache_line{64};

// The sanitizer guards only the heap.
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t smallest_mapping = SIZE_MAX;
constexpr std::size_t smallest_spare = SIZE_MAX;
#else
constexpr std::size_t smallest_mapping = huge_page;
/// From this size on, the heap may give a freed block's pages back.
constexpr std::size_t smallest_spare = std::size_t{64} << 10;
#endif

/// A multiple of every page size in use.
std::size_t block_size(std::size_t bytes) { return round_up(bytes, std::size_t{64} << 10); }

void release(void* block, std::size_t size) {
    if (size < smallest_mapping) return ::operator delete(block, cache_line);
    munmap(block, size);
}

/// The last few blocks that were freed. Its lock is never waited for, since after a fork it may stay taken.
class SpareBlocks {
public:
    std::atomic<bool> is_wanted = false;

    /// One of that size, or null.
    void* take(std::size_t size) noexcept {
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock) return nullptr;
        auto* const match = std::ranges::find(spares_, size, &Block::size);
        return match != spares_.end() ? remove(*match).data() : nullptr;
    }

    bool keep(void* start, std::size_t size) noexcept {
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock || !is_wanted || size > most_bytes / 2) return false;
        while (count_ == spares_.size() || total_ + size > most_bytes) release_oldest();
        spares_[count_++] = {static_cast<char*>(start), size};
        total_ += size;
        return true;
    }

private:
    using Block = std::span<char>;
    static constexpr std::size_t most_bytes = std::size_t{128} << 20;

    Block remove(Block& slot) {
        const Block block = slot;
        *std::shift_left(&slot, spares_.data() + count_--, 1) = {};
        total_ -= block.size();
        return block;
    }
    void release_oldest() {
        const Block oldest = remove(spares_[0]);
        release(oldest.data(), oldest.size());
    }

    std::mutex mutex_;
    std::array<Block, 48> spares_;
    std::size_t count_ = 0;
    std::size_t total_ = 0;
};

constinit SpareBlocks spare_blocks;

}  // namespace

void keep_spare_memory() { spare_blocks.is_wanted = true; }

void* allocate_bulk(std::size_t bytes) {
    if (bytes < smallest_spare) return ::operator new(bytes, cache_line);

    const std::size_t size = block_size(bytes);
    if (void* const spare = spare_blocks.take(size)) return spare;
    if (size < smallest_mapping) return ::operator new(size, cache_line);

    // Huge pages need an aligned start, so map more than is wanted and return both ends.
    void* const mapping = mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    const auto address = reinterpret_cast<std::uintptr_t>(mapping);
    const std::size_t lead = round_up(address, huge_page) - address;
    char* const start = static_cast<char*>(mapping) + lead;
    if (lead > 0) munmap(mapping, lead);
    munmap(start + size, huge_page - lead);
    madvise(start, size, MADV_HUGEPAGE);
    return start;
}

void free_bulk(void* memory, std::size_t bytes) noexcept {
    if (bytes < smallest_spare) return release(memory, bytes);
    if (!spare_blocks.keep(memory, block_size(bytes))) release(memory, block_size(bytes));
}

}  // namespace tondo
