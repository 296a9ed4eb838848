#pragma once

// An LLVM module that is being written, with its one function.

#include <llvm-c/Core.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace tondo::glsl {

class Code {
public:
    static constexpr const char* kernel_name = "kernel";
    /// The parameters of a `Kernel`.
    enum class Parameter : unsigned char { uniforms, inputs, outputs, lanes, groups, host };

    explicit Code(int lane_count);
    Code(const Code&) = delete;
    Code& operator=(const Code&) = delete;
    ~Code();

    const int lanes;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef real, integer, boolean, pointer;
    LLVMValueRef function;
    /// Whether a product and a sum may be rounded as one wherever that is faster.
    bool may_fuse = false;

    LLVMTypeRef vector_of(LLVMTypeRef scalar) const { return LLVMVectorType(scalar, lanes); }
    LLVMValueRef parameter(Parameter which) const { return LLVMGetParam(function, static_cast<unsigned>(which)); }
    LLVMValueRef number(int value) const { return LLVMConstInt(integer, static_cast<unsigned>(value), 0); }
    /// Each lane's number, with the bits of `set` set and those of `clear` cleared.
    LLVMValueRef lane_numbers(int set = 0, int clear = 0) const;
    /// Room on the stack, which is set aside once however often the code runs.
    LLVMValueRef allocate(LLVMTypeRef type, int count = 1) const;
    /// `base` moved on by a number of four-byte words, or by a vector of such numbers.
    LLVMValueRef address(LLVMValueRef base, LLVMValueRef words) const;
    LLVMValueRef load(LLVMTypeRef type, LLVMValueRef address) const;
    void store(LLVMValueRef value, LLVMValueRef address) const;

    LLVMValueRef call_intrinsic(std::string_view name, std::initializer_list<LLVMTypeRef> overloads,
                                std::initializer_list<LLVMValueRef> arguments) const;
    /// Calls the member of the `Host` at that offset, with the host before the `arguments`.
    void call_host(std::size_t offset, std::initializer_list<LLVMValueRef> arguments) const;
    void add_attribute(LLVMAttributeIndex place, std::string_view name, std::uint64_t value = 0) const;

    LLVMBasicBlockRef new_block() const { return LLVMAppendBasicBlockInContext(context, function, ""); }
    /// Ends the current block with a jump, and goes on in `next`.
    void jump(LLVMBasicBlockRef target, LLVMBasicBlockRef next) const;
    /// Jumps if the scalar condition is false, and else goes on.
    void jump_unless(LLVMValueRef condition, LLVMBasicBlockRef target) const;

private:
    LLVMBuilderRef stack_builder_;
};

}  // namespace tondo::glsl
