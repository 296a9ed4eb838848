#pragma once

// A wave's queues on the device, and the order of its stages.

#include "gpu/device.hpp"

namespace tondo::gpu {

class Waves {
public:
    /// Points the launch at queues for its scene and passes, which take up to `wanted` paths if the memory allows.
    void prepare(Launch& launch, Features features, std::size_t wanted);
    std::size_t capacity() const { return capacity_; }

    /// Adds `samples` more to each pixel of `blocks`, which fit. Returns the count of rays.
    std::uint64_t run(Launch& launch, std::span<const int> blocks, int samples);

private:
    struct Shape {
        int slot_planes, lights;
        int dives;  ///< 1 if paths may, else 0.
        bool operator==(const Shape&) const = default;
    };

    Arena memory_;
    Launch queues_;
    Shape shape_{};
    std::size_t capacity_ = 0;
    std::size_t asked_for_ = 0;

    int* blocks_ = nullptr;
    std::int32_t* scratch_ = nullptr;
};

}  // namespace tondo::gpu
