// A device that is the processor. It runs each stage backwards, which only a stage that depends on the order would
// notice.

#include <cstdlib>

#include "gpu/stages.hpp"

namespace tondo::gpu {
namespace {

struct HostRunner {
    const Launch& launch;

    template <class Stage>
    void each() const {
        for (int index = launch.count - 1; index >= 0; --index) Stage::run(launch, index);
    }

    template <class Job>
    void trace() const {
        for (int index = launch.count - 1; index >= 0; --index) {
            Job job{};
            typename Job::Memory memory{};
            if (!job.start(launch, index)) continue;
            job.ray.run(launch.triangles, [&](const LeafPrimitive& triangle) { job.test(launch, triangle, memory); });
            job.finish(launch, memory);
        }
    }
};

/// Little, so that a picture takes several waves.
constexpr std::size_t memory_bytes = std::size_t{64} << 20;
constexpr const char* success = nullptr;

const DeviceCalls calls{
    .launch_size = sizeof(Launch),
    .open = [] { return success; },
    .free_memory = [](std::size_t* bytes) { return *bytes = memory_bytes, success; },
    .allocate =
        [](void** memory, std::size_t bytes) {
            *memory = bytes <= 16 * memory_bytes ? std::aligned_alloc(256, bytes) : nullptr;
            return *memory != nullptr ? success : "the card is out of memory";
        },
    .release = [](void* memory) { return std::free(memory), success; },
    .clear = [](void* memory, std::size_t bytes) { return std::memset(memory, 0, bytes), success; },
    .copy = [](void* to, const void* from, std::size_t bytes) { return std::memcpy(to, from, bytes), success; },
    .run = [](Stage stage, const Launch* launch,
              std::int32_t* /*scratch*/) { return run_stage(stage, *launch, HostRunner{*launch}), success; },
};

}  // namespace
}  // namespace tondo::gpu

const tondo::gpu::DeviceCalls* tondo_device_calls() { return &tondo::gpu::calls; }
