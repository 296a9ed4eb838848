#include "glsl/compiler/code.hpp"

#include <array>
#include <vector>

namespace tondo::glsl {
namespace {

constexpr unsigned word_alignment = 4;
constexpr unsigned cache_line = 64;

}  // namespace

Code::Code(int lane_count)
    : lanes(lane_count),
      context(LLVMContextCreate()),
      module(LLVMModuleCreateWithNameInContext("shader", context)),
      builder(LLVMCreateBuilderInContext(context)),
      real(LLVMFloatTypeInContext(context)),
      integer(LLVMInt32TypeInContext(context)),
      boolean(LLVMInt1TypeInContext(context)),
      pointer(LLVMPointerTypeInContext(context, 0)),
      stack_builder_(LLVMCreateBuilderInContext(context)) {
    LLVMContextSetDiscardValueNames(context, 1);
    std::array parameters{pointer, pointer, pointer, pointer, integer, pointer};
    function = LLVMAddFunction(module, kernel_name, LLVMFunctionType(integer, parameters.data(), parameters.size(), 0));
    LLVMBasicBlockRef entry = new_block();
    LLVMBasicBlockRef body = new_block();
    LLVMPositionBuilderAtEnd(builder, entry);
    jump(body, body);
    LLVMPositionBuilderBefore(stack_builder_, LLVMGetLastInstruction(entry));
}

Code::~Code() {
    LLVMDisposeBuilder(stack_builder_);
    LLVMDisposeBuilder(builder);
    LLVMContextDispose(context);
}

LLVMValueRef Code::lane_numbers(int set, int clear) const {
    std::vector<LLVMValueRef> numbers(lanes);
    for (int lane = 0; lane < lanes; ++lane) numbers[lane] = number(((lane & ~clear) | set) % lanes);
    return LLVMConstVector(numbers.data(), lanes);
}

LLVMValueRef Code::allocate(LLVMTypeRef type, int count) const {
    LLVMValueRef room = LLVMBuildAlloca(stack_builder_, count == 1 ? type : LLVMArrayType2(type, count), "");
    LLVMSetAlignment(room, cache_line);
    return room;
}

LLVMValueRef Code::address(LLVMValueRef base, LLVMValueRef words) const {
    return LLVMBuildInBoundsGEP2(builder, integer, base, &words, 1, "");
}

LLVMValueRef Code::load(LLVMTypeRef type, LLVMValueRef address) const {
    LLVMValueRef value = LLVMBuildLoad2(builder, type, address, "");
    LLVMSetAlignment(value, word_alignment);
    return value;
}

void Code::store(LLVMValueRef value, LLVMValueRef address) const {
    LLVMSetAlignment(LLVMBuildStore(builder, value, address), word_alignment);
}

LLVMValueRef Code::call_intrinsic(std::string_view name, std::initializer_list<LLVMTypeRef> overloads,
                                  std::initializer_list<LLVMValueRef> arguments) const {
    std::vector types(overloads);
    std::vector values(arguments);
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name.data(), name.size()),
                                                      types.data(), types.size());
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, values.data(), values.size(), "");
}

void Code::call_host(std::size_t offset, std::initializer_list<LLVMValueRef> arguments) const {
    std::vector values{parameter(Parameter::host)};
    values.insert(values.end(), arguments);
    std::vector<LLVMTypeRef> types(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) types[index] = LLVMTypeOf(values[index]);
    LLVMTypeRef signature = LLVMFunctionType(LLVMVoidTypeInContext(context), types.data(), types.size(), 0);
    LLVMValueRef callee = load(pointer, address(values[0], number(static_cast<int>(offset / word_alignment))));
    LLVMBuildCall2(builder, signature, callee, values.data(), values.size(), "");
}

void Code::add_attribute(LLVMAttributeIndex place, std::string_view name, std::uint64_t value) const {
    const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
    LLVMAddAttributeAtIndex(function, place, LLVMCreateEnumAttribute(context, kind, value));
}

void Code::jump(LLVMBasicBlockRef target, LLVMBasicBlockRef next) const {
    LLVMBuildBr(builder, target);
    LLVMPositionBuilderAtEnd(builder, next);
}

void Code::jump_unless(LLVMValueRef condition, LLVMBasicBlockRef target) const {
    LLVMBasicBlockRef next = new_block();
    LLVMBuildCondBr(builder, condition, next, target);
    LLVMPositionBuilderAtEnd(builder, next);
}

}  // namespace tondo::glsl
