#include "glsl/compiler/textures.hpp"

#include <cstddef>

#include "base/fail.hpp"
#include "glsl/compiler/elementary.hpp"

namespace tondo::glsl {
namespace {

/// The eight sampling instructions are numbered so that each of these is one bit of the distance from the first.
enum SamplingBit : std::uint8_t { explicit_level = 1, compares = 2, projects = 4 };

bool is_sampling(spv::Op op) {
    return op >= spv::OpImageSampleImplicitLod && op <= spv::OpImageSampleProjDrefExplicitLod;
}
bool has(spv::Op op, SamplingBit bit) { return is_sampling(op) && ((op - spv::OpImageSampleImplicitLod) & bit) != 0; }

/// The optional operands, which follow a word with one bit for each.
struct Extras {
    Terms bias, level, per_x, per_y;
    Terms offset{0, 0};

    Extras(std::span<const std::uint32_t> words, const std::function<Operand(Id)>& operand) {
        std::uint32_t present = words.empty() ? 0 : words[0];
        std::size_t next = 1;
        const auto take = [&](std::uint32_t bit, std::initializer_list<Terms*> targets) {
            if ((present & bit) == 0) return;
            present &= ~bit;
            for (Terms* const target : targets) *target = operand(words[next++]).terms;
        };
        take(spv::ImageOperandsBiasMask, {&bias});
        take(spv::ImageOperandsLodMask, {&level});
        take(spv::ImageOperandsGradMask, {&per_x, &per_y});
        take(spv::ImageOperandsConstOffsetMask, {&offset});
        if (present != 0) fail("this texture function is not in GLSL 330");
    }
};

}  // namespace

bool reads_texture(spv::Op op) { return is_sampling(op) || op == spv::OpImageFetch || op == spv::OpImageQuerySizeLod; }

bool has_implicit_level(spv::Op op) { return is_sampling(op) && !has(op, explicit_level); }

bool chooses_level(const Instruction& read) {
    if (!has_implicit_level(read.op)) return is_sampling(read.op);
    const std::size_t mask = has(read.op, compares) ? 3 : 2;
    return read.operands.size() > mask && (read.operands[mask] & spv::ImageOperandsBiasMask) != 0;
}

TextureCalls::TextureCalls(const Spirv& spirv, const Code& code)
    : spirv_(spirv), code_(code), slots_(code.allocate(code.integer, TextureSlots::count * code.lanes)) {}

void TextureCalls::put(int first, const Terms& terms) const {
    for (const Term& term : terms) code_.store(term.spread().value(), slot(first++));
}

Terms TextureCalls::write(const Instruction& instruction, const std::function<Operand(Id)>& operand) const {
    const spv::Op op = instruction.op;
    const Operand image = operand(instruction.operands[0]);
    const Term& sampler = image.terms[0];
    if (sampler.is_varying()) fail("the index of an array of samplers must be the same for all pixels and vertices");

    Terms place = operand(instruction.operands[1]).terms;
    Terms reference = has(op, compares) ? operand(instruction.operands[2]).terms : Terms{};
    Extras extras(instruction.operands.subspan(2 + reference.size()), operand);
    TextureOperation operation = op == spv::OpImageFetch ? TextureOperation::fetch : TextureOperation::size;
    if (is_sampling(op)) {
        const std::size_t dimensions = spirv_.type(image.type).sampler.is_cube ? 3 : 2;
        if (has(op, projects)) {
            const Term factor = 1 / place[dimensions];
            place = scaled(place, factor);
            reference = scaled(reference, factor);
        }
        place.resize(dimensions);
        operation = extras.level.empty() ? TextureOperation::by_gradients : TextureOperation::at_level;
    }
    if (has_implicit_level(op)) {
        const Term widening = extras.bias.empty() ? Term(1) : exp2(extras.bias[0]);
        for (const Term& coordinate : place) {
            extras.per_x.push_back(per_x(coordinate) * widening);
            extras.per_y.push_back(per_y(coordinate) * widening);
        }
    }

    put(op == spv::OpImageQuerySizeLod ? TextureSlots::level : TextureSlots::coordinates, place);
    put(TextureSlots::per_x, extras.per_x);
    put(TextureSlots::per_y, extras.per_y);
    put(TextureSlots::level, extras.level);
    put(TextureSlots::reference, reference);
    code_.call_host(offsetof(Host, read_texture),
                    {sampler.value(), code_.number(static_cast<int>(operation)), extras.offset[0].like(sampler).value(),
                     extras.offset[1].like(sampler).value(), slots_});

    // The size of one level is the same in all lanes.
    const bool varies = op != spv::OpImageQuerySizeLod || place[0].is_varying();
    Terms result;
    for (int index = TextureSlots::result; const Scalar scalar : spirv_.type(instruction.type).scalars) {
        LLVMTypeRef type = scalar == Scalar::real ? code_.real : code_.integer;
        result.emplace_back(code_, code_.load(varies ? code_.vector_of(type) : type, slot(index++)));
    }
    return result;
}

}  // namespace tondo::glsl
