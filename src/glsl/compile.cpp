#include "glsl/compile.hpp"

#include <dlfcn.h>

#include <deque>
#include <mutex>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/shared_library.hpp"
#include "glsl/compiler/entry.hpp"

namespace tondo {

ShaderSource ShaderSource::read(const std::filesystem::path& path) {
    return {std::string(as_text(read_file(path).bytes)), path.string()};
}

namespace glsl {
namespace {

/// The compiler lies beside the library, or in ../lib from a program that holds the library's code itself.
decltype(&tondo_compile_shader) load_compiler() {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&load_compiler), &library);
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::canonical(library.dli_fname, ignored).parent_path();
    std::filesystem::path path = folder / TONDO_COMPILER_FILE;
    if (const auto other = folder / "../lib" / TONDO_COMPILER_FILE; !exists(path) && exists(other)) path = other;

    return SharedLibrary(path.c_str()).function<decltype(tondo_compile_shader)>("tondo_compile_shader");
}

class RecentShaders {
public:
    std::shared_ptr<const Shader> find(const std::string& key) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(entries_, key, &Entry::first);
        return found == entries_.end() ? nullptr : found->second;
    }

    void add(std::string key, std::shared_ptr<const Shader> shader) {
        const std::scoped_lock lock(mutex_);
        if (entries_.size() == capacity) entries_.pop_back();
        entries_.emplace_front(std::move(key), std::move(shader));
    }

private:
    using Entry = std::pair<std::string, std::shared_ptr<const Shader>>;
    static constexpr std::size_t capacity = 64;
    std::mutex mutex_;
    std::deque<Entry> entries_;
};

}  // namespace

std::shared_ptr<const Shader> compile(const CompileRequest& request) {
    static const auto compiler = load_compiler();
    // Never destroyed: at exit, LLVM may go before the code that it holds.
    static RecentShaders& recent = *new RecentShaders;

    std::string key = formatted("{} {}", static_cast<int>(request.stage), request.lanes);
    for (const std::string* part : {&request.source.name, &request.prologue, &request.epilogue, &request.source.text}) {
        key += '\0' + *part;
    }
    if (std::shared_ptr<const Shader> known = recent.find(key)) return known;
    const auto shader = std::make_shared<Shader>();
    compiler(request, *shader);
    recent.add(std::move(key), shader);
    return shader;
}

void run(const Shader& shader, const std::int32_t* uniforms, const void* inputs, void* outputs,
         std::span<std::uint32_t> lanes, Host* host) {
    const int line = shader.kernel(uniforms, inputs, outputs, lanes.data(), static_cast<int>(lanes.size()), host);
    if (line != 0) fail("{}:{}: this loop does not seem to end, so the shader was stopped", shader.name, line);
}

}  // namespace glsl
}  // namespace tondo
