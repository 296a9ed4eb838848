#include "math/formula_graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.hpp"

namespace tondo {
namespace {

constexpr std::size_t most_formula_steps = 4096;
constexpr double largest_whole_exponent = 1024;

}  // namespace

FormulaGraph::Term FormulaGraph::add(const Node& node) {
    if (node.operation != Operation::constant && is_constant(node.a) && is_constant(node.b)) {
        const FormulaStep step{.operation = node.operation, .constant = node.constant};
        return constant(step.apply(nodes_[node.a].constant, nodes_[node.b].constant));
    }
    const auto [entry, is_new] = known_.try_emplace(node, static_cast<Term>(nodes_.size()));
    if (is_new) nodes_.push_back(node);
    if (nodes_.size() > most_formula_steps) fail("the formula has more than {} operations", most_formula_steps);
    return entry->second;
}

FormulaGraph::Term FormulaGraph::constant(double value) {
    if (!(std::abs(value) < calculus::unbounded)) fail("a number is too large");
    return add({Operation::constant, 0, 0, value});
}

FormulaGraph::Term FormulaGraph::unary(Operation operation, Term a, double parameter) {
    return add({operation, a, a, parameter});
}

FormulaGraph::Term FormulaGraph::binary(Operation operation, Term a, Term b) {
    const bool commutes = operation == Operation::add || operation == Operation::multiply;
    if (commutes && (is_constant(a) || (b < a && !is_constant(b)))) std::swap(a, b);
    if (is_constant(b)) {
        if (operation == Operation::add) return unary(Operation::offset, a, nodes_[b].constant);
        if (operation == Operation::subtract) return unary(Operation::offset, a, -nodes_[b].constant);
        if (operation == Operation::multiply) return unary(Operation::scale, a, nodes_[b].constant);
    }
    // The interval of a square is never negative, which that of a product can be.
    if (operation == Operation::multiply && a == b) return unary(Operation::square, a);
    return add({operation, a, b, 0});
}

FormulaGraph::Term FormulaGraph::divide(Term a, Term b) {
    if (is_constant(b) && nodes_[b].constant == 0) fail("it divides by zero");
    if (is_constant(a) && is_constant(b)) return constant(nodes_[a].constant / nodes_[b].constant);
    return binary(Operation::multiply, a, unary(Operation::reciprocal, b));
}

FormulaGraph::Term FormulaGraph::whole_power(Term base, int exponent) {
    if (exponent < 0) return divide(constant(1), whole_power(base, -exponent));
    if (exponent < 2) return exponent == 0 ? constant(1) : base;
    const Term even = unary(Operation::square, whole_power(base, exponent / 2));
    return exponent % 2 == 0 ? even : binary(Operation::multiply, even, base);
}

FormulaGraph::Term FormulaGraph::power(Term base, Term exponent) {
    if (!is_constant(exponent))
        return unary(Operation::exp, binary(Operation::multiply, unary(Operation::log, base), exponent));
    const double value = nodes_[exponent].constant;
    if (value == std::floor(value) && std::abs(value) <= largest_whole_exponent)
        return whole_power(base, static_cast<int>(value));
    return value == 0.5 ? unary(Operation::root, base) : unary(Operation::raise, base, value);
}

Formula FormulaGraph::tape(Term result) const {
    if (result < variable_count) return {{Operation::offset, 0, static_cast<std::uint8_t>(result), 0, 0}};

    // Terms come after their operands, so one pass back finds those that are needed, and the last use of each.
    std::vector<Term> last_use(result + 1);
    last_use[result] = result + 1;
    for (Term term = result; term >= variable_count; --term) {
        if (last_use[term] == 0) continue;
        for (const Term operand : {nodes_[term].a, nodes_[term].b})
            last_use[operand] = std::max(last_use[operand], term);
    }

    Formula steps;
    std::vector<std::uint8_t> slot_of(result + 1);
    std::iota(slot_of.begin(), slot_of.begin() + variable_count, 0);
    std::array<Term, FormulaStep::slot_count> needed_until{last_use[0], last_use[1], last_use[2]};
    for (Term term = variable_count; term <= result; ++term) {
        if (last_use[term] == 0) continue;
        auto* const slot = std::ranges::find_if(needed_until, [&](Term until) { return until <= term; });
        if (slot == needed_until.end()) fail("the formula keeps more than {} values at once", needed_until.size());
        *slot = last_use[term];
        slot_of[term] = static_cast<std::uint8_t>(slot - needed_until.begin());
        const Node& node = nodes_[term];
        steps.push_back({node.operation, slot_of[term], slot_of[node.a], slot_of[node.b], node.constant});
    }
    return steps;
}

}  // namespace tondo
