#pragma once

// Filling a large `std::vector` is mostly page faults, unless it is on huge pages.

#include <cstddef>
#include <vector>

namespace tondo {

void advise_huge_pages(void* memory, std::size_t bytes);

/// Has all threads take the page faults of memory that is about to be filled.
void touch_in_parallel(void* memory, std::size_t bytes);

template <class T>
void reserve_large(std::vector<T>& values, std::size_t count) {
    values.reserve(count);
    advise_huge_pages(values.data(), count * sizeof(T));
}

/// `count` zeros.
template <class T>
std::vector<T> large_vector(std::size_t count) {
    std::vector<T> values;
    reserve_large(values, count);
    touch_in_parallel(values.data(), count * sizeof(T));
    values.resize(count);
    return values;
}

}  // namespace tondo
