#pragma once

// Runs a stage with one thread for each index.

#include <cuda_runtime.h>

#include "gpu/stages.hpp"

namespace tondo::gpu {

inline constexpr int block_threads = 128;
/// How many blocks a multiprocessor is to hold, which bounds their registers.
inline constexpr int each_blocks = 4;

inline int block_count(const Launch& launch) { return (launch.count + block_threads - 1) / block_threads; }

template <class Stage>
__global__ void __launch_bounds__(block_threads, each_blocks) each_kernel(const __grid_constant__ Launch launch) {
    const int index = static_cast<int>(blockIdx.x * block_threads + threadIdx.x);
    if (index < launch.count) Stage::run(launch, index);
}

template <class Stage>
cudaError_t run_each(const Launch& launch) {
    each_kernel<Stage><<<block_count(launch), block_threads>>>(launch);
    return cudaGetLastError();
}

/// `run_each<ShadeStage<false>>`, compiled without features.
cudaError_t shade_plain(const Launch& launch);

}  // namespace tondo::gpu
