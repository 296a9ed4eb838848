#include "glsl/compiler/kernel_writer.hpp"

#include <cstddef>

#include "base/fail.hpp"
#include "glsl/compiler/ports.hpp"
#include "glsl/compiler/translator.hpp"

namespace tondo::glsl {
namespace {

using Parameter = Code::Parameter;

/// An input, output or uniform.
struct Global {
    const Instruction* instruction;
    std::vector<Port>* ports;
    std::size_t first_port;
    std::size_t end_port;
    int slot;
    Pointer pointer;
};

class KernelWriter {
public:
    KernelWriter(const Spirv& spirv, Stage stage, Facts& facts, const Code& code)
        : spirv_(spirv),
          stage_(stage),
          code_(code),
          flow_(code, facts),
          variables_(spirv, code, flow_, facts),
          translator_(spirv, code, flow_, variables_,
                      {.discard = [this] { discard(); },
                       .emit_vertex = [this] { emit_vertex(); },
                       .end_primitive = [this] { call_with_lanes(offsetof(Host, end_primitive)); }}),
          shader_{.name = spirv.source_name()} {}

    Shader write() {
        read_modes(spirv_, shader_);
        for (const Instruction& variable : spirv_.globals()) list(variable);
        describe_parameters();

        // The loop over groups is inside, so that what depends on uniforms alone is computed once for all.
        LLVMValueRef counter = code_.allocate(code_.integer);
        code_.store(code_.number(0), counter);
        LLVMBasicBlockRef top = code_.new_block();
        code_.jump(top, top);
        const Term group(code_, code_.load(code_.integer, counter));
        write_group(group);
        code_.store((group + 1).value(), counter);
        code_.jump_unless((group + 1 >= Term(code_, code_.parameter(Parameter::groups))).value(), top);
        LLVMBuildRet(code_.builder, code_.number(0));

        for (const Global& global : globals_) note_uses(global);
        shader_.uses_derivatives = translator_.uses_derivatives();
        shader_.chooses_levels = translator_.chooses_levels();
        return std::move(shader_);
    }

private:
    void list(const Instruction& variable) {
        std::vector<Port>* ports = nullptr;
        switch (variable.operands[0]) {
            case spv::StorageClassPrivate:
                return;
            case spv::StorageClassInput:
                ports = &shader_.inputs;
                break;
            case spv::StorageClassOutput:
                ports = &shader_.outputs;
                break;
            case spv::StorageClassUniform:
            case spv::StorageClassUniformConstant:
                ports = &shader_.uniforms;
                break;
            default:
                fail("{}: '{}' is not GLSL 330", shader_.name, spirv_.notes(variable.result).name);
        }
        const std::size_t first_port = ports->size();
        const int slot = add_ports(spirv_, variable, stage_, shader_);
        globals_.push_back({&variable, ports, first_port, ports->size(), slot});
    }

    void describe_parameters() const {
        const auto place = [](Parameter parameter) { return static_cast<unsigned>(parameter) + 1; };
        code_.add_attribute(LLVMAttributeFunctionIndex, "nounwind");
        code_.add_attribute(place(Parameter::uniforms), "noalias");
        code_.add_attribute(place(Parameter::uniforms), "align", sizeof(std::int32_t));
        code_.add_attribute(place(Parameter::inputs), "noalias");
        code_.add_attribute(place(Parameter::lanes), "noalias");
        if (const std::size_t bytes = std::span(shader_.initial_uniforms).size_bytes(); bytes > 0) {
            code_.add_attribute(place(Parameter::uniforms), "dereferenceable", bytes);
        }
    }

    void write_group(const Term& group) {
        const auto of_group = [&](Parameter parameter, int words) {
            return code_.address(code_.parameter(parameter), (group * words).value());
        };
        lanes_ = of_group(Parameter::lanes, 1);
        inputs_ = of_group(Parameter::inputs, shader_.input_slots * code_.lanes);
        outputs_ = of_group(Parameter::outputs, shader_.output_slots * code_.lanes);
        const Term mask = mask_from_bits({code_, code_.load(code_.integer, lanes_)});
        LLVMBasicBlockRef done = code_.new_block();
        code_.jump_unless((~equal(lane_bits(mask), 0)).value(), done);
        flow_.start(mask);
        flow_.scope(0, [&] {
            place_globals();
            translator_.write_main();
            if (stage_ != Stage::geometry) write_outputs();
        });
        code_.jump(done, done);
    }

    void place_globals() {
        for (const Instruction& variable : spirv_.globals()) {
            if (variable.operands[0] == spv::StorageClassPrivate) translator_.declare(variable);
        }
        for (Global& global : globals_) {
            const Id type = spirv_.target_of(global.instruction->type);
            if (global.ports == &shader_.outputs) {
                global.pointer = translator_.declare(*global.instruction);
            } else if (global.ports == &shader_.inputs) {
                global.pointer = variables_.external(type, slot_address(inputs_, global.slot), true);
            } else {
                LLVMValueRef first = code_.address(code_.parameter(Parameter::uniforms), code_.number(global.slot));
                global.pointer = variables_.external(type, first, false);
            }
            translator_.bind(global.instruction->result, global.pointer);
        }
    }

    LLVMValueRef slot_address(LLVMValueRef slots, int slot) const {
        return code_.address(slots, code_.number(slot * code_.lanes));
    }

    void write_outputs() {
        for (const Global& global : globals_) {
            if (global.ports != &shader_.outputs) continue;
            for (int slot = global.slot; const Term& term : variables_.load(global.pointer)) {
                code_.store(variables_.storable(term).spread().value(), slot_address(outputs_, slot++));
            }
        }
    }

    void discard() {
        shader_.discards = true;
        const Term living(code_, code_.load(code_.integer, lanes_));
        code_.store((living & ~lane_bits(flow_.mask())).value(), lanes_);
        flow_.jump(0);
    }

    void call_with_lanes(std::size_t member) const { code_.call_host(member, {lane_bits(flow_.mask()).value()}); }

    void emit_vertex() {
        write_outputs();
        call_with_lanes(offsetof(Host, emit_vertex));
    }

    static void note_uses(const Global& global) {
        const std::vector<bool>& is_word_used = global.pointer.variable->is_word_used;
        const int words = static_cast<int>(is_word_used.size());
        for (Port& port : std::span(*global.ports).first(global.end_port).subspan(global.first_port)) {
            const int stride = port.vertex_stride > 0 ? port.vertex_stride : words;
            for (int first = port.slot - global.slot; first < words; first += stride) {
                for (int word = 0; word < port.words(); ++word) port.is_used |= is_word_used[first + word];
            }
        }
    }

    const Spirv& spirv_;
    Stage stage_;
    const Code& code_;
    Flow flow_;
    Variables variables_;
    Translator translator_;
    Shader shader_;
    std::vector<Global> globals_;
    // Those of the current group.
    LLVMValueRef lanes_ = nullptr;
    LLVMValueRef inputs_ = nullptr;
    LLVMValueRef outputs_ = nullptr;
};

}  // namespace

Shader write_kernel(const Spirv& spirv, Stage stage, Facts& facts, Code& code) {
    // Two programs must place a vertex alike if they compute it alike, whatever else they do.
    code.may_fuse = stage == Stage::fragment;
    return KernelWriter(spirv, stage, facts, code).write();
}

}  // namespace tondo::glsl
