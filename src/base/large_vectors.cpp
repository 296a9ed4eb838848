#include "base/large_vectors.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "base/parallel.hpp"

namespace tondo {
namespace {

constexpr std::size_t least_large_bytes = std::size_t{4} << 20;

std::size_t size_of_page() { return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE)); }

}  // namespace

void advise_huge_pages(void* memory, std::size_t bytes) {
    if (bytes >= least_large_bytes && std::align(size_of_page(), 1, memory, bytes) != nullptr) {
        ::madvise(memory, bytes, MADV_HUGEPAGE);
    }
}

void touch_in_parallel(void* memory, std::size_t bytes) {
    if (bytes < least_large_bytes) return;
    parallel_ranges(bytes, least_large_bytes, [&, step = size_of_page()](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; at += step) static_cast<char*>(memory)[at] = 0;
    });
}

}  // namespace tondo
