#pragma once

// What reading and writing share of OpenEXR's C interface, which loads much faster than its C++ one.

#include <openexr.h>

#include <memory>

namespace tondo::exr {

struct Finish {
    void operator()(exr_context_t context) const { exr_finish(&context); }
};
using Context = std::unique_ptr<std::remove_pointer_t<exr_context_t>, Finish>;

/// Settings under which the library prints nothing, and passes `stream` to its callbacks.
exr_context_initializer_t quiet_settings(void* stream);

/// Throws `Error` with the library's message, unless `result` is success.
void check(exr_result_t result);

}  // namespace tondo::exr
