#include "glsl/compiler/variables.hpp"

#include "base/fail.hpp"

namespace tondo::glsl {
namespace {

/// With 32 lanes this is 1 MiB of the stack.
constexpr std::size_t max_indexed_words = 8192;

}  // namespace

Variable& Variables::add(Id type) {
    return variables_.emplace_back(Variable{.id = static_cast<int>(variables_.size()),
                                            .is_word_used = std::vector<bool>(spirv_.type(type).words())});
}

Pointer Variables::declare(Id type) {
    Variable& variable = add(type);
    variable.is_varying = facts_.holds(Facts::Kind::variable_varies, variable.id);
    variable.declaring_scope = flow_.scopes().back().id;
    const int words = spirv_.type(type).words() * (variable.is_varying ? code_.lanes : 1);
    variable.memory = code_.allocate(code_.integer, words);
    LLVMBuildMemSet(code_.builder, variable.memory, LLVMConstNull(LLVMInt8TypeInContext(code_.context)),
                    code_.number(words * static_cast<int>(sizeof(float))), sizeof(float));
    return {&variable, type};
}

Pointer Variables::external(Id type, LLVMValueRef memory, bool is_varying) {
    Variable& variable = add(type);
    variable.memory = memory;
    variable.is_varying = is_varying;
    variable.is_external = true;
    return {&variable, type};
}

Pointer Variables::constant(Id type, std::span<const std::uint32_t> words) {
    LLVMValueRef table =
        LLVMConstDataArray(code_.integer, reinterpret_cast<const char*>(words.data()), words.size_bytes());
    LLVMValueRef global = LLVMAddGlobal(code_.module, LLVMTypeOf(table), "table");
    LLVMSetInitializer(global, table);
    LLVMSetGlobalConstant(global, 1);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return external(type, global, false);
}

Pointer Variables::element(Pointer whole, const Term& index) {
    const std::optional<double> known = index.known();
    const Part part = spirv_.part(whole.type, static_cast<std::uint32_t>(std::max(known.value_or(0), 0.0)));
    if (!known) {
        Variable& variable = *whole.variable;
        const Term step = clamp(index, 0, spirv_.type(whole.type).length - 1) * spirv_.type(part.type).words();
        whole.moving_offset = whole.moving_offset ? *whole.moving_offset + step : step;
        std::fill_n(variable.is_word_used.begin() + whole.offset, spirv_.type(whole.type).words(), true);
        if (!variable.is_external && !std::exchange(variable.is_indexed, true)) {
            indexed_words_ += variable.is_word_used.size();
        }
        if (indexed_words_ > max_indexed_words) {
            fail("arrays that are indexed by variables may hold at most {} numbers in all", max_indexed_words);
        }
    }
    return {whole.variable, part.type, whole.offset + part.offset, whole.moving_offset};
}

void Variables::note_use(const Pointer& pointer) {
    std::fill_n(pointer.variable->is_word_used.begin() + pointer.offset, spirv_.type(pointer.type).words(), true);
}

void Variables::set_varying(Variable& variable) {
    variable.is_varying = true;
    facts_.learn(Facts::Kind::variable_varies, variable.id);
}

/// The home is the scope of the first use, if that overwrites all of it and the other uses are within that scope.
std::size_t Variables::home_depth(Variable& variable, bool is_overwritten) {
    if (!variable.home) {
        const bool is_local = is_overwritten && !facts_.holds(Facts::Kind::variable_lives_long, variable.id);
        variable.home = is_local ? flow_.scopes().back().id : variable.declaring_scope;
    }
    if (!flow_.depth_of_id(*variable.home)) {
        facts_.learn(Facts::Kind::variable_lives_long, variable.id);
        variable.home = variable.declaring_scope;
    }
    return *flow_.depth_of_id(*variable.home);
}

/// Returns whether lanes that do not run now may need the old value.
bool Variables::note_write(Variable& variable, bool is_whole) {
    const std::span<const Scope> inner_scopes = flow_.scopes().subspan(home_depth(variable, is_whole) + 1);
    if (is_whole && inner_scopes.empty()) variable.partial_writers.clear();
    bool is_partial = false;
    bool is_in_loop = false;
    for (const Scope& scope : inner_scopes) {
        if (scope.is_divergent) {
            is_partial = true;
            variable.partial_writers.push_back(scope.id);
            // The next turn may read it, at a place that has been written already.
            if (is_in_loop) set_varying(variable);
        }
        is_in_loop |= scope.is_loop;
    }
    return is_partial;
}

/// It varies, and is then the address of one word, if the offset does.
Term Variables::address(const Pointer& pointer, int word) const {
    const Variable& variable = *pointer.variable;
    const int spacing = variable.is_varying ? code_.lanes : 1;
    LLVMValueRef fixed = code_.address(variable.memory, code_.number((pointer.offset + word) * spacing));
    if (!pointer.moving_offset) return {code_, fixed};
    Term words = *pointer.moving_offset * spacing;
    if (words.is_varying() && variable.is_varying) words = words + Term(code_, code_.lane_numbers());
    return {code_, code_.address(fixed, words.value())};
}

Term Variables::load_word(const Term& address, LLVMTypeRef type, bool is_varying) const {
    LLVMTypeRef vector = code_.vector_of(type);
    if (!address.is_varying()) return {code_, code_.load(is_varying ? vector : type, address.value())};
    LLVMValueRef all = LLVMConstAllOnes(code_.vector_of(code_.boolean));
    return {code_, code_.call_intrinsic("llvm.masked.gather", {vector, LLVMTypeOf(address.value())},
                                        {address.value(), all, LLVMConstNull(vector)})};
}

Term Variables::storable(const Term& term) const {
    return term.scalar_type() == code_.boolean ? term.cast(LLVMZExt, code_.integer) : term;
}

Terms Variables::load(const Pointer& pointer) {
    Variable& variable = *pointer.variable;
    if (variable.is_external) {
        note_use(pointer);
    } else {
        home_depth(variable, false);
        const auto has_ended = [&](int scope) { return !flow_.depth_of_id(scope); };
        if (!variable.is_varying && std::ranges::any_of(variable.partial_writers, has_ended)) set_varying(variable);
    }
    Terms value;
    for (int word = 0; const Scalar scalar : spirv_.type(pointer.type).scalars) {
        const Term term = load_word(address(pointer, word++), stored_type(scalar), variable.is_varying);
        value.push_back(scalar == Scalar::boolean ? ~equal(term, 0) : term);
    }
    return value;
}

void Variables::store(const Pointer& pointer, const Terms& value) {
    Variable& variable = *pointer.variable;
    if (variable.is_external) fail("this variable is read-only");
    note_use(pointer);
    const bool is_partial = note_write(variable, value.size() == variable.is_word_used.size());
    if (std::ranges::any_of(value, &Term::is_varying) ||
        (pointer.moving_offset && pointer.moving_offset->is_varying())) {
        set_varying(variable);
    }
    for (int word = 0; const Term& given : value) {
        const Term place = address(pointer, word++);
        Term term = variable.is_varying ? storable(given).spread() : storable(given);
        if (place.is_varying()) {
            code_.call_intrinsic("llvm.masked.scatter", {LLVMTypeOf(term.value()), LLVMTypeOf(place.value())},
                                 {term.value(), place.value(), flow_.mask().value()});
            continue;
        }
        if (variable.is_varying && is_partial) {
            term = select(flow_.mask(), term, load_word(place, term.scalar_type(), true));
        }
        code_.store(term.value(), place.value());
    }
}

}  // namespace tondo::glsl
