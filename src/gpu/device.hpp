#pragma once

// The card, through a module that is loaded when it is first asked for. Every failure throws `Error`.

#include <memory>
#include <vector>

#include "gpu/launch.hpp"

namespace tondo::gpu {

class Card {
public:
    /// Says what is missing if there is no module, driver or card. The variable TONDO_DEVICE_MODULE names another
    /// module.
    static const Card& shared();

    std::size_t free_memory() const;
    void* allocate(std::size_t bytes) const;
    void release(void* memory) const noexcept;
    void clear(void* memory, std::size_t bytes) const;
    /// In either direction, after all earlier work.
    void copy(void* to, const void* from, std::size_t bytes) const;
    /// Nothing is run for a count of 0. `scratch` is a word of the device's memory.
    void run(Stage stage, Launch& launch, std::size_t count, std::int32_t* scratch) const;

private:
    Card();

    const DeviceCalls* calls_;
};

/// Memory on the device, which is all given back together.
class Arena {
public:
    template <class T>
    T* allocate(std::size_t count) {
        return static_cast<T*>(take(count * sizeof(T)));
    }
    template <class T>
    T* zeros(std::size_t count) {
        T* const memory = allocate<T>(count);
        Card::shared().clear(memory, count * sizeof(T));
        return memory;
    }
    /// Null for null.
    template <class T>
    T* upload(const T* values, std::size_t count) {
        if (values == nullptr) return nullptr;
        T* const memory = allocate<T>(count);
        Card::shared().copy(memory, values, count * sizeof(T));
        return memory;
    }
    auto* upload(const auto& values) { return upload(values.empty() ? nullptr : values.data(), values.size()); }

private:
    struct Release {
        // NOLINTNEXTLINE(bugprone-exception-escape): the card is open by then
        void operator()(void* memory) const noexcept { Card::shared().release(memory); }
    };
    void* take(std::size_t bytes);

    std::vector<std::unique_ptr<void, Release>> chunks_;
    std::span<std::byte> left_;
};

}  // namespace tondo::gpu
