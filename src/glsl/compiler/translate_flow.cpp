#include <map>

#include "base/fail.hpp"
#include "glsl/compiler/translator.hpp"

namespace tondo::glsl {
namespace {

constexpr std::size_t max_scope_depth = 400;
constexpr std::ptrdiff_t longest_brief_arm = 16;

bool ends_block(spv::Op op) { return op >= spv::OpBranch && op <= spv::OpUnreachable; }

const Instruction* ending_of(const Instruction* instruction) {
    while (!ends_block(instruction->op)) ++instruction;
    return instruction;
}

bool is_cheap(const Instruction& instruction) {
    return !reads_texture(instruction.op) && instruction.op != spv::OpFunctionCall &&
           instruction.op != spv::OpExtInst && instruction.op != spv::OpLoopMerge;
}

}  // namespace

void Translator::write_main() {
    try {
        call(spirv_.main(), {});
    } catch (const Error& error) {
        fail("{}:{}: {}", spirv_.source_name(), line_, error.what());
    }
}

/// The scope of a call has the function's id for its label, and its result is in a variable of that id.
Terms Translator::call(Id function, std::span<const std::uint32_t> arguments) {
    const Instruction* instruction = spirv_.definition(function);
    const Id result_type = instruction++->type;
    for (const Id argument : arguments) {
        const Id parameter = instruction++->result;
        bind(parameter, pointers_[argument]);
        if (pointers_[argument].variable == nullptr) values_[parameter] = operand(argument).terms;
    }
    const bool has_result = spirv_.type(result_type).words() > 0;
    if (has_result) bind(function, variables_.declare(result_type));
    const Id caller = std::exchange(function_, function);
    flow_.scope(function, [&] { write_region(0, instruction->result, 0); });
    function_ = caller;
    return has_result ? variables_.load(pointers_[function]) : Terms{};
}

/// Writes from the block `label`, which is entered from the block `from`, until the way leads to `stop` or jumps away.
void Translator::write_region(Id from, Id label, Id stop) {
    if (flow_.scopes().size() > max_scope_depth) fail("this is nested too deeply");
    follow_edge(from, label);
    while (label != 0 && label != stop) {
        if (const std::optional<std::size_t> depth = flow_.depth_of_label(label)) {
            flow_.jump(*depth);
            return;
        }
        const Instruction& merge = *(ending_of(spirv_.definition(label)) - 1);
        label = merge.op == spv::OpLoopMerge ? write_loop(label, merge) : write_block(label, stop);
    }
}

/// Gives the phi instructions at the start of `to` their values. glslang writes them only for && and ||.
void Translator::follow_edge(Id from, Id to) {
    for (const Instruction* phi = spirv_.definition(to) + 1; phi->op == spv::OpPhi; ++phi) {
        for (std::size_t index = 0; index < phi->operands.size(); index += 2) {
            if (phi->operands[index + 1] == from) store(phi->result, phi->operands[index]);
        }
    }
}

Id Translator::write_block(Id label, Id stop) {
    const Instruction* instruction = spirv_.definition(label) + 1;
    for (; !ends_block(instruction->op); ++instruction) {
        line_ = instruction->line;
        write_instruction(*instruction);
    }
    return write_ending(label, instruction, stop);
}

Id Translator::write_ending(Id label, const Instruction* ending, Id stop) {
    const std::span<const std::uint32_t> words = ending->operands;
    const Instruction& merge = *(ending - 1);
    switch (ending->op) {
        case spv::OpBranch:
            follow_edge(label, words[0]);
            return words[0];
        case spv::OpSwitch:
            return write_switch(label, *ending, merge.operands[0]);
        case spv::OpBranchConditional:
            if (merge.op == spv::OpSelectionMerge) return write_if(label, *ending, merge.operands[0]);
            // The test of a loop, which leaves it if the condition is false.
            flow_.branch(operand(words[0]).terms[0], {[] {}, true},
                         {[&] { write_region(label, words[2], stop); }, true});
            return words[1];
        case spv::OpReturnValue:
            store(function_, words[0]);
            [[fallthrough]];
        case spv::OpReturn:
            flow_.jump(*flow_.depth_of_label(function_));
            return 0;
        case spv::OpKill:
            hooks_.discard();
            return 0;
        default:
            return 0;
    }
}

Id Translator::write_loop(Id header, const Instruction& merge) {
    const Id after = merge.operands[0];
    const Id step = merge.operands[1];
    flow_.loop(after, merge.line, [&] {
        const int count_before = operation_count_;
        flow_.scope(step, [&] { write_region(0, write_block(header, step), step); });
        write_region(0, step, header);
        return operation_count_ - count_before;
    });
    return after;
}

Arm Translator::arm(Id from, Id label, Id stop) {
    const Instruction* const first = spirv_.definition(label);
    const Instruction* const ending = ending_of(first);
    const bool goes_no_further = ending->op == spv::OpBranch
                                     ? ending->operands[0] == stop || flow_.depth_of_label(ending->operands[0])
                                     : ending->op != spv::OpBranchConditional && ending->op != spv::OpSwitch;
    const bool is_brief =
        goes_no_further && ending - first <= longest_brief_arm && std::all_of(first, ending, is_cheap);
    return {[=, this] { write_region(from, label, stop); }, label == stop || is_brief};
}

Id Translator::write_if(Id header, const Instruction& branch, Id merge) {
    for (const Instruction* phi = spirv_.definition(merge) + 1; phi->op == spv::OpPhi; ++phi) {
        bind(phi->result, variables_.declare(phi->type));
    }
    flow_.branch(operand(branch.operands[0]).terms[0], arm(header, branch.operands[1], merge),
                 arm(header, branch.operands[2], merge));
    return merge;
}

/// A case runs for the lanes that match it or an earlier one: those that did not fall through have left by then.
Id Translator::write_switch(Id header, const Instruction& choice, Id merge) {
    const Term selector = operand(choice.operands[0]).terms[0];
    const Term never(code_, LLVMConstNull(code_.boolean));
    std::map<Id, Term> cases;  // glslang numbers their labels in the order of the source.
    const auto add_case = [&](Id label, const Term& matches) {
        Term& all_matches = cases.try_emplace(label, never).first->second;
        all_matches = all_matches | matches;
    };
    Term matches_any = never;
    for (std::size_t index = 2; index < choice.operands.size(); index += 2) {
        const Term matches = equal(selector, static_cast<std::int32_t>(choice.operands[index]));
        add_case(choice.operands[index + 1], matches);
        matches_any = matches_any | matches;
    }
    add_case(choice.operands[1], ~matches_any);
    cases.erase(merge);

    flow_.scope(merge, [&] {
        Term runs = never;
        for (auto current = cases.begin(); current != cases.end(); ++current) {
            runs = runs | current->second;
            const Id next = std::next(current) == cases.end() ? merge : std::next(current)->first;
            flow_.branch(runs, arm(header, current->first, next), {[] {}, true});
        }
    });
    return merge;
}

}  // namespace tondo::glsl
