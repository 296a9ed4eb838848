#include "glsl/compiler/flow.hpp"

namespace tondo::glsl {
namespace {

/// The operations that one group of lanes may spend in loops: about a second's worth.
constexpr int loop_allowance = 1 << 30;
constexpr int least_turn_cost = 16;

template <class Matches>
std::optional<std::size_t> innermost(std::span<const Scope> scopes, const Matches& matches) {
    for (std::size_t depth = scopes.size(); depth-- > 0;) {
        if (matches(scopes[depth])) return depth;
    }
    return std::nullopt;
}

}  // namespace

Flow::Flow(const Code& code, Facts& facts)
    : code_(code),
      facts_(facts),
      mask_type_(code.vector_of(code.boolean)),
      mask_(code.allocate(mask_type_)),
      allowance_(code.allocate(code.integer)) {}

std::optional<std::size_t> Flow::depth_of_label(std::uint32_t label) const {
    return innermost(scopes_, [&](const Scope& scope) { return scope.label == label; });
}

std::optional<std::size_t> Flow::depth_of_id(int id) const {
    return innermost(scopes_, [&](const Scope& scope) { return scope.id == id; });
}

Term Flow::mask() const { return {code_, code_.load(mask_type_, mask_)}; }

void Flow::set_mask(const Term& mask) { code_.store(mask.value(), mask_); }

void Flow::start(const Term& mask) {
    set_mask(mask);
    code_.store(code_.number(loop_allowance), allowance_);
}

void Flow::open(std::uint32_t label, bool is_divergent) {
    scopes_.push_back({.id = scope_count_++, .label = label, .is_divergent = is_divergent, .end = code_.new_block()});
}

Scope Flow::close() {
    const Scope scope = scopes_.back();
    scopes_.pop_back();
    code_.jump(scope.end, scope.end);
    return scope;
}

void Flow::open_target(std::uint32_t label) {
    open(label, facts_.holds(Facts::Kind::scope_diverges, scope_count_));
    scopes_.back().waiting = code_.allocate(mask_type_);
    code_.store(LLVMConstNull(mask_type_), scopes_.back().waiting);
}

void Flow::close_target() {
    const Scope scope = close();
    if (!scope.is_divergent) return;
    set_mask(mask() | Term(code_, code_.load(mask_type_, scope.waiting)));
    if (scope.is_jumped_out_of) jump_if_no_lanes(next_meeting());
}

void Flow::scope(std::uint32_t label, const std::function<void()>& body) {
    open_target(label);
    body();
    close_target();
}

void Flow::loop(std::uint32_t label, int line, const std::function<int()>& body) {
    open_target(label);
    scopes_.back().is_loop = true;
    LLVMBasicBlockRef top = code_.new_block();
    code_.jump(top, top);
    const int cost = least_turn_cost + body();
    const Term left = Term(code_, code_.load(code_.integer, allowance_)) - cost;
    code_.store(left.value(), allowance_);
    code_.jump_unless((left < 0).value(), top);
    LLVMBuildRet(code_.builder, code_.number(line));
    LLVMPositionBuilderAtEnd(code_.builder, code_.new_block());
    close_target();
}

void Flow::branch_together(const Term& condition, const Arm& yes, const Arm& no) {
    LLVMBasicBlockRef otherwise = code_.new_block();
    LLVMBasicBlockRef merge = code_.new_block();
    code_.jump_unless(condition.value(), otherwise);
    for (const Arm* const arm : {&yes, &no}) {
        open(0, false);
        arm->write();
        close();
        code_.jump(merge, arm == &yes ? otherwise : merge);
    }
}

void Flow::branch(const Term& condition, const Arm& yes, const Arm& no) {
    if (!condition.is_varying()) {
        branch_together(condition, yes, no);
        return;
    }
    const Term entered = mask();
    Term remaining(code_, LLVMConstNull(mask_type_));
    bool loses_lanes = false;
    for (const Arm* const arm : {&yes, &no}) {
        set_mask(entered & (arm == &yes ? condition : ~condition));
        open(0, true);
        if (!arm->is_brief) jump_if_no_lanes(scopes_.back().end);
        arm->write();
        loses_lanes |= close().is_jumped_out_of;
        remaining = remaining | mask();
    }
    set_mask(loses_lanes ? remaining : entered);
    if (loses_lanes) jump_if_no_lanes(next_meeting());
}

void Flow::jump(std::size_t depth) {
    Scope& target = scopes_[depth];
    for (Scope& inner : std::span(scopes_).subspan(depth + 1)) {
        inner.is_jumped_out_of = true;
        target.is_divergent |= inner.is_divergent;
    }
    if (target.is_divergent) {
        facts_.learn(Facts::Kind::scope_diverges, target.id);
        code_.store((mask() | Term(code_, code_.load(mask_type_, target.waiting))).value(), target.waiting);
        set_mask({code_, LLVMConstNull(mask_type_)});
    }
    code_.jump(target.is_divergent ? next_meeting() : target.end, code_.new_block());
}

/// The nearest place where other lanes may be waiting.
LLVMBasicBlockRef Flow::next_meeting() const {
    return scopes_[innermost(scopes_, [](const Scope& scope) { return scope.is_divergent; }).value_or(0)].end;
}

void Flow::jump_if_no_lanes(LLVMBasicBlockRef target) {
    code_.jump_unless((~equal(lane_bits(mask()), 0)).value(), target);
}

}  // namespace tondo::glsl
