#include "glsl/compiler/jit.hpp"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>

#include "base/fail.hpp"
#include "glsl/compiler/object_cache.hpp"

namespace tondo::glsl {
namespace {

/// The code is in vectors already, so it needs little more than to have its variables put in registers.
constexpr const char* passes =
    "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),early-cse<memssa>,adce,simplifycfg";

template <class Handle, class Result>
auto owned(Handle* handle, Result (*dispose)(Handle*)) {
    return std::unique_ptr<Handle, Result (*)(Handle*)>(handle, dispose);
}

std::string take_message(char* message) { return owned(message, LLVMDisposeMessage).get(); }

std::string take_bytes(LLVMMemoryBufferRef buffer) {
    const auto owner = owned(buffer, LLVMDisposeMemoryBuffer);
    return {LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

void check(LLVMErrorRef error) {
    if (error != nullptr) fail("LLVM failed: {}", owned(LLVMGetErrorMessage(error), LLVMDisposeErrorMessage).get());
}

struct Target {
    std::string triple = take_message(LLVMGetDefaultTargetTriple());
    std::string processor = TONDO_ISA;
    std::string features;

    Target() {
        LLVMInitializeNativeTarget();
        LLVMInitializeNativeAsmPrinter();
        if (processor != "native") return;
        processor = take_message(LLVMGetHostCPUName());
        features = take_message(LLVMGetHostCPUFeatures());
    }
};

void set_attribute(const Code& code, std::string_view name, std::string_view value) {
    LLVMAddAttributeAtIndex(
        code.function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(code.context, name.data(), name.size(), value.data(), value.size()));
}

std::string compile_object(const Code& code, const Target& target) {
    char* problem = nullptr;
    const bool is_broken = LLVMVerifyModule(code.module, LLVMReturnStatusAction, &problem) != 0;
    if (const std::string report = take_message(problem); is_broken)
        fail("the compiler wrote unsound code: {}", report);

    LLVMTargetRef architecture = nullptr;
    if (LLVMGetTargetFromTriple(target.triple.c_str(), &architecture, &problem) != 0)
        throw Error(take_message(problem));
    const auto machine =
        owned(LLVMCreateTargetMachine(architecture, target.triple.c_str(), target.processor.c_str(),
                                      target.features.c_str(), LLVMCodeGenLevelLess, LLVMRelocPIC, LLVMCodeModelSmall),
              LLVMDisposeTargetMachine);
    LLVMSetTarget(code.module, target.triple.c_str());
    LLVMSetModuleDataLayout(code.module, owned(LLVMCreateTargetDataLayout(machine.get()), LLVMDisposeTargetData).get());
    check(LLVMRunPasses(code.module, passes, machine.get(),
                        owned(LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions).get()));

    LLVMMemoryBufferRef object = nullptr;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine.get(), code.module, LLVMObjectFile, &problem, &object) != 0) {
        throw Error(take_message(problem));
    }
    return take_bytes(object);
}

/// Each shader has a JIT of its own, so that its memory goes with it.
void link_object(const std::string& object, Shader& shader) {
    LLVMOrcLLJITRef jit = nullptr;
    check(LLVMOrcCreateLLJIT(&jit, nullptr));
    shader.code = {jit, [](LLVMOrcLLJITRef unused) { LLVMConsumeError(LLVMOrcDisposeLLJIT(unused)); }};
    check(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit),
                                    LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "shader")));
    LLVMOrcExecutorAddress address = 0;
    check(LLVMOrcLLJITLookup(jit, &address, Code::kernel_name));
    shader.kernel = reinterpret_cast<Kernel>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

void load_kernel(const Code& code, Shader& shader) {
    static const Target target;
    // Else some processors with AVX-512 are given vectors of half that width.
    set_attribute(code, "prefer-vector-width", "512");
    set_attribute(code, "min-legal-vector-width", "512");
    within(shader.name, [&] {
        const std::string recipe = formatted("{} {} {} {} {}\n", LLVM_VERSION_STRING, target.triple, target.processor,
                                             target.features, passes) +
                                   take_bytes(LLVMWriteBitcodeToMemoryBuffer(code.module));
        link_object(cached_object(recipe, [&] { return compile_object(code, target); }), shader);
    });
}

}  // namespace tondo::glsl
