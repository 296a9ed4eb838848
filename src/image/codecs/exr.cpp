#include "image/codecs/exr.hpp"

#include <string>
#include <utility>

#include "tondo/error.hpp"

namespace tondo::exr {
namespace {

/// The library reports a fault on the thread that met it, before it returns the code.
thread_local std::string last_message;

}  // namespace

exr_context_initializer_t quiet_settings(void* stream) {
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char* message) { last_message = message; };
    settings.user_data = stream;
    return settings;
}

void check(exr_result_t result) {
    const std::string message = std::exchange(last_message, {});
    if (result != EXR_ERR_SUCCESS) throw Error(message.empty() ? exr_get_default_error_message(result) : message);
}

}  // namespace tondo::exr
