#pragma once

#include <map>

#include "math/formula.hpp"

namespace tondo {

/// A formula while it is being built. Constants are folded, and equal parts are shared. Its methods throw `Error`.
class FormulaGraph {
public:
    using Operation = FormulaStep::Operation;
    /// A part of the formula. The variables are 0, 1 and 2.
    using Term = int;

    Term constant(double value);
    Term unary(Operation operation, Term a, double parameter = 0);
    Term binary(Operation operation, Term a, Term b);
    Term divide(Term a, Term b);
    Term power(Term base, Term exponent);

    /// The steps that `result` needs, in as few slots as their order allows.
    Formula tape(Term result) const;

private:
    static constexpr Term variable_count = 3;
    struct Node {
        Operation operation;
        Term a, b;
        double constant;
        auto operator<=>(const Node&) const = default;
    };

    bool is_constant(Term term) const {
        return term >= variable_count && nodes_[term].operation == Operation::constant;
    }
    Term add(const Node& node);
    Term whole_power(Term base, int exponent);

    std::vector<Node> nodes_ = std::vector<Node>(variable_count);
    std::map<Node, Term> known_;
};

}  // namespace tondo
