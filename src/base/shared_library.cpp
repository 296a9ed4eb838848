#include "base/shared_library.hpp"

#include <dlfcn.h>

#include "base/fail.hpp"

namespace tondo {

SharedLibrary::SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) fail("a library is missing: {}", dlerror());
}

void* SharedLibrary::symbol(const char* name) const {
    void* const address = dlsym(handle_, name);
    if (address == nullptr) fail("a library is too old: {}", dlerror());
    return address;
}

}  // namespace tondo
