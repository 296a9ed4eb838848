#include "base/fail.hpp"
#include "glsl/compiler/translator.hpp"

namespace tondo::glsl {
namespace {

/// Beyond this, LLVM would take minutes.
constexpr int max_operations = 200'000;

}  // namespace

Translator::Translator(const Spirv& spirv, const Code& code, Flow& flow, Variables& variables, StageHooks hooks)
    : spirv_(spirv),
      code_(code),
      flow_(flow),
      variables_(variables),
      hooks_(std::move(hooks)),
      textures_(spirv, code),
      values_(spirv.id_count()),
      pointers_(spirv.id_count()) {}

Pointer Translator::declare(const Instruction& variable) {
    bind(variable.result, variables_.declare(spirv_.target_of(variable.type)));
    if (variable.operands.size() > 1) store(variable.result, variable.operands[1]);
    return pointers_[variable.result];
}

Operand Translator::operand(Id id) const {
    Operand value{values_[id], spirv_.definition(id)->type};
    for (std::size_t index = 0; const std::uint32_t word : spirv_.constant(id)) {
        const Term bits(code_, code_.number(static_cast<int>(word)));
        const Scalar scalar = spirv_.type(value.type).scalars[index++];
        value.terms.push_back(scalar == Scalar::real      ? real_from_bits(bits)
                              : scalar == Scalar::boolean ? ~equal(bits, 0)
                                                          : bits);
    }
    if (value.terms.empty()) fail("this is not in GLSL 330");
    return value;
}

std::vector<Operand> Translator::operands(std::span<const std::uint32_t> ids) const {
    std::vector<Operand> values(ids.size());
    std::ranges::transform(ids, values.begin(), [&](Id id) { return operand(id); });
    return values;
}

/// The instructions that pick and place parts by literal indices.
Terms Translator::rearrange(const Instruction& instruction) const {
    const std::span<const std::uint32_t> words = instruction.operands;
    const std::size_t value_count = instruction.op == spv::OpCompositeExtract ? 1 : 2;
    const std::span<const std::uint32_t> indices = words.subspan(value_count);
    const Terms first = operand(words[0]).terms;
    Operand last = operand(words[value_count - 1]);
    if (instruction.op == spv::OpVectorShuffle) {
        Terms picked;
        for (const std::uint32_t index : indices) {
            picked.push_back(index < first.size() ? first[index] : last.terms.at(index - first.size()));
        }
        return picked;
    }
    auto place = last.terms.begin();
    for (const std::uint32_t index : indices) {
        const Part part = spirv_.part(last.type, index);
        last.type = part.type;
        place += part.offset;
    }
    if (instruction.op == spv::OpCompositeExtract) return {place, place + spirv_.type(last.type).words()};
    std::ranges::copy(first, place);
    return last.terms;
}

Terms Translator::evaluate(const Instruction& instruction) {
    const spv::Op op = instruction.op;
    const std::span<const std::uint32_t> words = instruction.operands;
    uses_derivatives_ |= has_implicit_level(op) || (op >= spv::OpDPdx && op <= spv::OpFwidth);
    chooses_levels_ |= chooses_level(instruction);
    if (reads_texture(op)) {
        constexpr int texture_cost = 50;
        operation_count_ += texture_cost;
        return textures_.write(instruction, [&](Id id) { return operand(id); });
    }
    switch (op) {
        case spv::OpLoad:
            return variables_.load(pointers_[words[0]]);
        case spv::OpPhi:
            return variables_.load(pointers_[instruction.result]);
        case spv::OpFunctionCall:
            return call(words[0], words.subspan(1));
        case spv::OpExtInst:
            return call_builtin(words[1], operands(words.subspan(2)));
        case spv::OpCompositeExtract:
        case spv::OpCompositeInsert:
        case spv::OpVectorShuffle:
            return rearrange(instruction);
        default:
            if (instruction.type == 0 || words.empty() || (op >= spv::OpImageGather && op <= spv::OpImageWrite)) {
                fail("this is not in GLSL 330");
            }
            return compute(op, operands(words), spirv_.type(instruction.type));
    }
}

void Translator::store(Id target, Id source) {
    // To index a constant array, glslang copies it to a variable of this name each time. A table serves as well.
    if (spirv_.notes(target).name == "indexable" && !spirv_.constant(source).empty()) {
        bind(target, variables_.constant(pointers_[target].type, spirv_.constant(source)));
    } else {
        variables_.store(pointers_[target], operand(source).terms);
        operation_count_ += spirv_.type(pointers_[target].type).words();
    }
}

void Translator::write_instruction(const Instruction& instruction) {
    const std::span<const std::uint32_t> words = instruction.operands;
    switch (instruction.op) {
        case spv::OpUndef:
        case spv::OpLoopMerge:
        case spv::OpSelectionMerge:
            break;
        case spv::OpVariable:
            declare(instruction);
            break;
        case spv::OpStore:
            store(words[0], words[1]);
            break;
        case spv::OpEmitVertex:
            hooks_.emit_vertex();
            break;
        case spv::OpEndPrimitive:
            hooks_.end_primitive();
            break;
        case spv::OpAccessChain:
            bind(instruction.result, pointers_[words[0]]);
            for (const Operand& index : operands(words.subspan(1))) {
                bind(instruction.result, variables_.element(pointers_[instruction.result], index.terms[0]));
            }
            break;
        default:
            values_[instruction.result] = evaluate(instruction);
    }
    operation_count_ += std::max(static_cast<int>(values_[instruction.result].size()), 1);
    if (operation_count_ > max_operations) {
        fail("the shader is too large: with every call written out, it has more than {} operations", max_operations);
    }
}

}  // namespace tondo::glsl
