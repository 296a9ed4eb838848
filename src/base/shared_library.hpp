#pragma once

namespace tondo {

/// A library that is loaded when it is first needed, so that other runs start sooner. It is never unloaded.
class SharedLibrary {
public:
    /// Looks where the dynamic loader would for tondo's own dependencies. Throws `Error`.
    explicit SharedLibrary(const char* name);

    /// Throws `Error` if there is no such function.
    template <class Function>
    Function* function(const char* name) const {
        return reinterpret_cast<Function*>(symbol(name));
    }

private:
    void* symbol(const char* name) const;

    void* handle_;
};

/// Declares a member that stands for the function `name` of a `SharedLibrary library` before it.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TONDO_IMPORT(name) decltype(::name)* name = library.function<decltype(::name)>(#name)

}  // namespace tondo
