#pragma once

#include "gpu/device.hpp"
#include "trace/traced_scene.hpp"

namespace tondo::gpu {

/// Copies the scene's data and all that it points to. Throws `UsageError` for a material that cannot run there.
TraceData upload_scene(const TracedScene& scene, Arena& arena);

}  // namespace tondo::gpu
