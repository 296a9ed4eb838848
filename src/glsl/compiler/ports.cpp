#include "glsl/compiler/ports.hpp"

#include <bit>

#include "base/fail.hpp"
#include "base/integers.hpp"

namespace tondo::glsl {
namespace {

constexpr int word_bytes = 4;
constexpr int vector_bytes = 16;
constexpr int max_varying_slots = 1024;

/// Takes a variable apart into ports, and lays them out by the rules of std140 (OpenGL 3.3, section 2.11.4).
class PortLister {
public:
    PortLister(const Spirv& spirv, std::vector<Port>& ports, Port first)
        : spirv_(spirv), ports_(ports), next_(std::move(first)) {}

    void add(Id id, const std::string& name, bool is_row_major) {
        const Type& type = spirv_.type(id);
        const bool is_array = type.op == spv::OpTypeArray;
        const Type& element = is_array ? spirv_.type(type.parts[0]) : type;
        if (type.op == spv::OpTypeStruct) {
            add_members(type, name.empty() ? "" : name + ".", is_row_major);
        } else if (element.op == spv::OpTypeStruct || element.op == spv::OpTypeArray) {
            for (int index = 0; index < type.length; ++index) {
                add(type.parts[0], formatted("{}[{}]", name, index), is_row_major);
            }
        } else {
            add_port(element, name, is_array ? type.length : 0, is_row_major);
        }
    }

private:
    void add_members(const Type& type, const std::string& prefix, bool is_row_major) {
        const Interpolation inherited = next_.interpolation;
        const int start = offset_ = round_up(offset_, vector_bytes);
        for (int index = 0; index < type.length; ++index) {
            const Notes& notes = type.members[index];
            if (notes.offset >= 0) offset_ = start + notes.offset;
            next_.interpolation = notes.interpolation == Interpolation::smooth ? inherited : notes.interpolation;
            add(type.parts[index], prefix + notes.name, is_row_major || notes.is_row_major);
        }
        next_.interpolation = inherited;
        offset_ = round_up(offset_, vector_bytes);
    }

    /// `elements` is 0 for what is not an array.
    void add_port(const Type& type, const std::string& name, int elements, bool is_row_major) {
        Port& port = ports_.emplace_back(next_);
        port.name = name;
        port.scalar = type.scalars[0];
        port.columns = type.op == spv::OpTypeMatrix ? type.length : 1;
        port.rows = type.words() / port.columns;
        port.elements = std::max(elements, 1);
        port.sampler = type.sampler;
        if (port.scalar != Scalar::real) port.interpolation = Interpolation::flat;
        next_.slot += port.words();
        if (next_.location >= 0) next_.location += port.columns * port.elements;

        const bool is_padded = port.columns > 1 || elements > 0;
        const bool by_rows = is_row_major && port.columns > 1;
        port.layout = {.offset = round_up(offset_, is_padded || port.rows == 3 ? vector_bytes : port.rows * word_bytes),
                       .element_stride = (by_rows ? port.rows : port.columns) * vector_bytes,
                       .column_stride = by_rows ? word_bytes : vector_bytes,
                       .row_stride = by_rows ? vector_bytes : word_bytes};
        offset_ =
            port.layout.offset + (is_padded ? port.layout.element_stride * port.elements : port.rows * word_bytes);
    }

    const Spirv& spirv_;
    std::vector<Port>& ports_;
    Port next_;
    int offset_ = 0;
};

/// A block's members go by the block's name, not the instance's, and by their own if it has no instance.
std::string outer_name(const Spirv& spirv, Id variable, Id type) {
    const Notes& block = spirv.notes(type);
    if (!block.is_block) return spirv.notes(variable).name;
    return block.name == "gl_PerVertex" ? "" : block.name;
}

int add_uniform(const Spirv& spirv, const Instruction& variable, Shader& shader) {
    const Id id = spirv.target_of(variable.type);
    const Type& type = spirv.type(id);
    const int first = static_cast<int>(shader.initial_uniforms.size());
    const bool is_block = variable.operands[0] == spv::StorageClassUniform;
    const bool is_block_array = is_block && type.op == spv::OpTypeArray;
    const Id element = is_block_array ? type.parts[0] : id;
    const std::string name = outer_name(spirv, variable.result, element);
    for (int index = 0; index < (is_block_array ? type.length : 1); ++index) {
        const std::string whole = is_block_array ? formatted("{}[{}]", name, index) : name;
        const Port port{.block = is_block ? whole : "", .slot = first + index * spirv.type(element).words()};
        PortLister(spirv, shader.uniforms, port)
            .add(element, spirv.notes(variable.result).name.empty() ? "" : whole, false);
    }
    for (int word = 0; word < type.words(); ++word) {
        const std::uint32_t initial = variable.operands.size() > 1 ? spirv.constant(variable.operands[1])[word] : 0;
        shader.initial_uniforms.push_back(type.scalars[word] == Scalar::sampler ? shader.sampler_count++
                                                                                : static_cast<std::int32_t>(initial));
    }
    if (name == "gl_DepthRange") {  // near, far, diff
        shader.initial_uniforms[first + 1] = shader.initial_uniforms[first + 2] = std::bit_cast<std::int32_t>(1.F);
    }
    return first;
}

}  // namespace

int add_ports(const Spirv& spirv, const Instruction& variable, Stage stage, Shader& shader) {
    const bool is_input = variable.operands[0] == spv::StorageClassInput;
    if (!is_input && variable.operands[0] != spv::StorageClassOutput) return add_uniform(spirv, variable, shader);

    const Id id = spirv.target_of(variable.type);
    const Type& type = spirv.type(id);
    const bool is_per_vertex = is_input && stage == Stage::geometry && type.op == spv::OpTypeArray;
    const Id element = is_per_vertex ? type.parts[0] : id;
    const Notes& notes = spirv.notes(variable.result);
    int& slots = is_input ? shader.input_slots : shader.output_slots;
    const Port first{.slot = slots,
                     .vertex_stride = is_per_vertex ? spirv.type(element).words() : 0,
                     .location = notes.location,
                     .interpolation = notes.interpolation};
    PortLister(spirv, is_input ? shader.inputs : shader.outputs, first)
        .add(element, outer_name(spirv, variable.result, element), false);
    slots += type.words();
    if (slots > max_varying_slots) {
        fail("{}: a shader's inputs, or its outputs, may hold at most {} numbers", shader.name, max_varying_slots);
    }
    return first.slot;
}

void read_modes(const Spirv& spirv, Shader& shader) {
    for (const Instruction& mode : spirv.modes()) {
        switch (mode.operands[1]) {
            case spv::ExecutionModeOriginUpperLeft:
                shader.has_origin_at_top = true;
                break;
            case spv::ExecutionModePixelCenterInteger:
                shader.has_whole_pixel_centers = true;
                break;
            case spv::ExecutionModeInputPoints:
                shader.input_corners = 1;
                break;
            case spv::ExecutionModeInputLines:
                shader.input_corners = 2;
                break;
            case spv::ExecutionModeTriangles:
                shader.input_corners = 3;
                break;
            case spv::ExecutionModeInputLinesAdjacency:
                shader.input_corners = 4;
                break;
            case spv::ExecutionModeInputTrianglesAdjacency:
                shader.input_corners = 6;
                break;
            case spv::ExecutionModeOutputPoints:
                shader.output_corners = 1;
                break;
            case spv::ExecutionModeOutputLineStrip:
                shader.output_corners = 2;
                break;
            case spv::ExecutionModeOutputTriangleStrip:
                shader.output_corners = 3;
                break;
            case spv::ExecutionModeOutputVertices:
                shader.max_vertices = static_cast<int>(mode.operands[2]);
                break;
            case spv::ExecutionModeInvocations:
                if (mode.operands[2] > 1) fail("{}: 'invocations' is not in GLSL 330", shader.name);
                break;
            default:
                break;
        }
    }
}

}  // namespace tondo::glsl
