#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include "tondo/api.hpp"

namespace tondo {

/// Memory aligned for any vector lane, on huge pages when it is large.
TONDO_API void* allocate_bulk(std::size_t bytes);
TONDO_API void free_bulk(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BulkAllocator {
    using value_type = T;  // NOLINT(readability-identifier-naming)

    BulkAllocator() = default;
    template <class U>
    BulkAllocator(const BulkAllocator<U>& /*other*/) noexcept {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) noexcept { free_bulk(memory, count * sizeof(T)); }
    template <class U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }
    bool operator==(const BulkAllocator&) const = default;
};

/// A vector for large arrays. Growing it leaves plain elements uninitialised.
template <class T>
using Buffer = std::vector<T, BulkAllocator<T>>;

/// Immutable bytes, such as a part of a file, and what keeps them alive. Copies share them.
struct SharedBytes {
    std::shared_ptr<const void> owner;
    std::span<const std::uint8_t> bytes;

    static SharedBytes adopt(Buffer<std::uint8_t> buffer) {
        const auto kept = std::make_shared<const Buffer<std::uint8_t>>(std::move(buffer));
        return {kept, *kept};
    }
};

}  // namespace tondo
