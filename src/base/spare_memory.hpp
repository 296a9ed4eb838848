#pragma once

namespace tondo {

/// From now on, up to 128 MiB of freed bulk memory is kept for reuse. A frame's temporaries come back at the same sizes
/// in the next frame, and fresh pages would have to be faulted in and cleared.
void keep_spare_memory();

}  // namespace tondo
