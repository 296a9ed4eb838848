#include "glsl/compiler/spirv.hpp"

#include "base/fail.hpp"

namespace tondo::glsl {
namespace {

constexpr std::size_t header_words = 5;
constexpr std::size_t id_bound_word = 3;
constexpr std::size_t max_value_words = std::size_t{1} << 16;

std::string text_of(std::span<const std::uint32_t> words) { return reinterpret_cast<const char*>(words.data()); }

void decorate(Notes& notes, std::span<const std::uint32_t> decoration) {
    const std::uint32_t kind = decoration[0];
    if (kind == spv::DecorationLocation) notes.location = static_cast<int>(decoration[1]);
    if (kind == spv::DecorationOffset) notes.offset = static_cast<int>(decoration[1]);
    if (kind == spv::DecorationFlat) notes.interpolation = Interpolation::flat;
    if (kind == spv::DecorationNoPerspective) notes.interpolation = Interpolation::noperspective;
    if (kind == spv::DecorationBlock) notes.is_block = true;
    if (kind == spv::DecorationRowMajor) notes.is_row_major = true;
}

}  // namespace

Spirv::Spirv(std::vector<std::uint32_t> words, std::string source_name)
    : words_(std::move(words)), source_name_(std::move(source_name)), entries_(words_[id_bound_word]) {
    int line = 1;
    for (std::span<const std::uint32_t> rest = std::span(words_).subspan(header_words); !rest.empty();) {
        const std::size_t length = rest[0] >> spv::WordCountShift;
        Instruction instruction{.op = static_cast<spv::Op>(rest[0] & spv::OpCodeMask), .line = line};
        bool has_result = false;
        bool has_type = false;
        spv::HasResultAndType(instruction.op, &has_result, &has_type);
        std::size_t next = 1;
        if (has_type) instruction.type = rest[next++];
        if (has_result) instruction.result = rest[next++];
        instruction.operands = rest.subspan(next, length - next);
        rest = rest.subspan(length);

        if (instruction.op == spv::OpLine) line = std::max(static_cast<int>(instruction.operands[1]), 1);
        if (instruction.op == spv::OpLine || instruction.op == spv::OpNoLine) continue;
        entries_[instruction.result].definition = instructions_.size();
        instructions_.push_back(instruction);
        read(instruction);
    }
}

Part Spirv::part(Id whole, std::uint32_t index) const {
    const Type& outer = type(whole);
    index = std::min<std::uint32_t>(index, outer.length - 1);
    if (outer.op != spv::OpTypeStruct) return {outer.parts[0], static_cast<int>(index) * type(outer.parts[0]).words()};
    int offset = 0;
    for (const Id member : std::span(outer.parts).first(index)) offset += type(member).words();
    return {outer.parts[index], offset};
}

Notes& Spirv::member_notes(Id structure, std::uint32_t member) {
    std::vector<Notes>& members = entries_[structure].type.members;
    if (member >= members.size()) members.resize(member + 1);
    return members[member];
}

void Spirv::read(const Instruction& instruction) {
    const std::span<const std::uint32_t> operands = instruction.operands;
    std::vector<std::uint32_t>& value = entries_[instruction.result].constant;
    switch (instruction.op) {
        case spv::OpEntryPoint:
            main_ = operands[1];
            break;
        case spv::OpExecutionMode:
            modes_.push_back(instruction);
            break;
        case spv::OpName:
            entries_[operands[0]].notes.name = text_of(operands.subspan(1));
            break;
        case spv::OpMemberName:
            member_notes(operands[0], operands[1]).name = text_of(operands.subspan(2));
            break;
        case spv::OpDecorate:
            decorate(entries_[operands[0]].notes, operands.subspan(1));
            break;
        case spv::OpMemberDecorate:
            decorate(member_notes(operands[0], operands[1]), operands.subspan(2));
            break;
        case spv::OpConstant:
            value = {operands[0]};
            break;
        case spv::OpConstantTrue:
            value = {1};
            break;
        case spv::OpConstantFalse:
        case spv::OpConstantNull:
        case spv::OpUndef:
            value.resize(type(instruction.type).words());
            break;
        case spv::OpConstantComposite:
            for (const Id part : operands) value.insert(value.end(), constant(part).begin(), constant(part).end());
            break;
        case spv::OpVariable:
            if (operands[0] != spv::StorageClassFunction) globals_.push_back(instruction);
            break;
        default:
            if (instruction.op >= spv::OpTypeVoid && instruction.op <= spv::OpTypePointer) read_type(instruction);
    }
}

void Spirv::read_type(const Instruction& instruction) {
    const std::span<const std::uint32_t> operands = instruction.operands;
    Type& made = entries_[instruction.result].type;
    made.op = instruction.op;
    const auto append = [&](Id part) {
        made.scalars.insert(made.scalars.end(), type(part).scalars.begin(), type(part).scalars.end());
        if (made.scalars.size() > max_value_words) {
            fail("{}: an array or structure may hold at most {} numbers", source_name_, max_value_words);
        }
    };
    switch (instruction.op) {
        case spv::OpTypeVoid:
            break;
        case spv::OpTypeBool:
            made.scalars = {Scalar::boolean};
            break;
        case spv::OpTypeInt:
        case spv::OpTypeFloat:
            if (operands[0] != 32) fail("{}: numbers of {} bits are not supported", source_name_, operands[0]);
            made.scalars = {made.op == spv::OpTypeFloat ? Scalar::real
                            : operands[1] != 0          ? Scalar::integer
                                                        : Scalar::natural};
            break;
        case spv::OpTypeVector:
        case spv::OpTypeMatrix:
        case spv::OpTypeArray:
            made.parts = {operands[0]};
            made.length = static_cast<int>(made.op == spv::OpTypeArray ? constant(operands[1])[0] : operands[1]);
            for (int element = 0; element < made.length; ++element) append(operands[0]);
            break;
        case spv::OpTypeStruct:
            made.parts.assign(operands.begin(), operands.end());
            made.length = static_cast<int>(operands.size());
            made.members.resize(operands.size());
            for (const Id member : operands) append(member);
            break;
        case spv::OpTypeImage:
            read_sampler_type(instruction, made);
            break;
        case spv::OpTypeSampledImage:
            made = type(operands[0]);
            break;
        case spv::OpTypePointer:
            made.parts = {operands[1]};
            break;
        default:
            fail("{}: the shader uses a type that GLSL 330 lacks", source_name_);
    }
}

void Spirv::read_sampler_type(const Instruction& instruction, Type& made) const {
    enum Place : std::uint8_t { texel, dimensions, depth, arrayed, multisampled, sampled };
    const std::span<const std::uint32_t> operands = instruction.operands;
    if ((operands[dimensions] != spv::Dim2D && operands[dimensions] != spv::DimCube) || operands[arrayed] != 0 ||
        operands[multisampled] != 0 || operands[sampled] != 1) {
        fail("{}: textures are 2D or cubes; 1D, 3D, array, rectangle, buffer and multisample ones are not supported",
             source_name_);
    }
    made.scalars = {Scalar::sampler};
    made.sampler = {.is_cube = operands[dimensions] == spv::DimCube,
                    .is_shadow = operands[depth] == 1,
                    .is_integer = type(operands[texel]).op == spv::OpTypeInt};
}

}  // namespace tondo::glsl
