#define TONDO_HAS_FEATURES 0

#include "gpu/cuda/each.cuh"

namespace tondo::gpu {

cudaError_t shade_plain(const Launch& launch) { return run_each<ShadeStage<false>>(launch); }

}  // namespace tondo::gpu
