#include "glsl/compiler/entry.hpp"

#include "glsl/compiler/front_end.hpp"
#include "glsl/compiler/jit.hpp"
#include "glsl/compiler/kernel_writer.hpp"

void tondo_compile_shader(const tondo::glsl::CompileRequest& request, tondo::glsl::Shader& shader) {
    using namespace tondo::glsl;
    const Spirv spirv(spirv_from_glsl(request), request.source.name);
    // Each attempt takes for uniform whatever the earlier ones have not found to vary.
    Facts facts;
    while (true) {
        const std::size_t known = facts.count();
        Code code(request.lanes);
        shader = write_kernel(spirv, request.stage, facts, code);
        if (facts.count() == known) {
            load_kernel(code, shader);
            return;
        }
    }
}
