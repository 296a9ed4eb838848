// The stages as CUDA kernels, behind `DeviceCalls`.

#include "gpu/cuda/each.cuh"

namespace tondo::gpu {
namespace {

constexpr unsigned whole_warp = ~0U;
/// As `each_blocks`.
template <class Job>
constexpr int trace_blocks = 7;
template <>
constexpr int trace_blocks<ShadowJob<Reading::thin_glass>> = 4;

/// Each warp stays until the queue is empty, and takes new rays as its own end (Aila and Laine 2009).
template <class Job>
__global__ void __launch_bounds__(block_threads, trace_blocks<Job>)
    trace_kernel(const __grid_constant__ Launch launch, std::int32_t* taken) {
    // Threads wait for this many others before they take new rays, and before they test triangles.
    constexpr int least_idle = 14;
    constexpr int least_testing = 8;

    Job job;
    Traversal::Stack stack;
    typename Job::Memory memory;
    Traversal& ray = job.ray;
    ray.stop();
    bool has_job = false;
    bool is_drained = false;
    while (true) {
        const bool is_idle = !ray.has_nodes() && !ray.has_primitives();
        const unsigned idle = __ballot_sync(whole_warp, is_idle);
        if (count_bits(idle) >= (is_drained ? 32 : least_idle)) {
            if (is_idle && has_job) job.finish(launch, memory);
            if (is_drained) return;
            const int first =
                __shfl_sync(whole_warp, threadIdx.x % 32 == 0 ? atomicAdd(taken, count_bits(idle)) : 0, 0);
            const int index = first + count_bits(idle & ~(~0U << threadIdx.x % 32));
            is_drained = first + count_bits(idle) >= launch.count;
            if (is_idle) has_job = index < launch.count && job.start(launch, index);
        }

        if (ray.has_nodes() && !ray.has_primitives()) ray.open_node(launch.triangles, stack);
        while (true) {
            const unsigned testing = __ballot_sync(whole_warp, ray.has_primitives());
            if (testing == 0 || (count_bits(testing) < least_testing &&
                                 __any_sync(whole_warp, ray.has_nodes() && !ray.has_primitives())))
                break;
            if (ray.has_primitives()) job.test(launch, ray.next_primitive(launch.triangles), memory);
        }
    }
}

const char* problem(cudaError_t status) {
    if (status == cudaSuccess) return nullptr;
    static_cast<void>(cudaGetLastError());  // Else the next launch would report it again.
    if (status == cudaErrorInsufficientDriver) return "there is no NVIDIA driver, or it is too old for this build";
    if (status == cudaErrorNoDevice) return "there is no NVIDIA card";
    if (status == cudaErrorNoKernelImageForDevice) return "this build has no code for the card";
    if (status == cudaErrorMemoryAllocation) return "the card is out of memory";
    return cudaGetErrorString(status);
}

struct KernelRunner {
    const Launch& launch;
    std::int32_t* scratch;

    template <class Stage>
    cudaError_t each() const {
        if constexpr (std::same_as<Stage, ShadeStage<false>>) {
            return shade_plain(launch);
        } else {
            return run_each<Stage>(launch);
        }
    }

    template <class Job>
    cudaError_t trace() const {
        int multiprocessors = 0;
        if (const cudaError_t status = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0))
            return status;
        if (const cudaError_t status = cudaMemsetAsync(scratch, 0, sizeof *scratch)) return status;
        trace_kernel<Job>
            <<<std::min(block_count(launch), multiprocessors * trace_blocks<Job>), block_threads>>>(launch, scratch);
        return cudaGetLastError();
    }
};

const char* free_memory(std::size_t* bytes) {
    std::size_t total = 0;
    return problem(cudaMemGetInfo(bytes, &total));
}

const DeviceCalls calls{
    .launch_size = sizeof(Launch),
    .open = [] { return problem(cudaSetDevice(0)); },
    .free_memory = free_memory,
    .allocate = [](void** memory, std::size_t bytes) { return problem(cudaMalloc(memory, bytes)); },
    .release = [](void* memory) { return problem(cudaFree(memory)); },
    .clear = [](void* memory, std::size_t bytes) { return problem(cudaMemsetAsync(memory, 0, bytes)); },
    .copy = [](void* to, const void* from,
               std::size_t bytes) { return problem(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); },
    .run = [](Stage stage, const Launch* launch,
              std::int32_t* scratch) { return problem(run_stage(stage, *launch, KernelRunner{*launch, scratch})); },
};

}  // namespace
}  // namespace tondo::gpu

const tondo::gpu::DeviceCalls* tondo_device_calls() { return &tondo::gpu::calls; }
