#include "tondo/memory.hpp"

#include <sys/mman.h>

namespace tondo {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::align_val_t cache_line{64};

// The sanitizer guards only the heap.
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t smallest_mapping = SIZE_MAX;
#else
constexpr std::size_t smallest_mapping = huge_page;
#endif

std::size_t round_up(std::size_t value, std::size_t step) { return (value + step - 1) / step * step; }

/// A multiple of every page size in use.
std::size_t mapped_size(std::size_t bytes) { return round_up(bytes, std::size_t{64} << 10); }

}  // namespace

void* allocate_bulk(std::size_t bytes) {
    if (bytes < smallest_mapping) return ::operator new(bytes, cache_line);

    // Huge pages need an aligned start, so map more than is wanted and return both ends.
    const std::size_t size = mapped_size(bytes);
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
    if (bytes < smallest_mapping) {
        ::operator delete(memory, cache_line);
    } else {
        munmap(memory, mapped_size(bytes));
    }
}

}  // namespace tondo
