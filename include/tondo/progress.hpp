#pragma once

#include <functional>

namespace tondo {

/// Is told often, by one thread at a time, what fraction of a slow render is done. If it returns false, the render ends
/// with the picture so far.
using ProgressMonitor = std::function<bool(double done)>;

}  // namespace tondo
