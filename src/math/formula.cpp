#include "math/formula.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string>

#include "base/fail.hpp"
#include "math/formula_graph.hpp"

namespace tondo {
namespace {

using Term = FormulaGraph::Term;
using Operation = FormulaStep::Operation;

constexpr std::size_t longest_formula = 1 << 16;
constexpr int deepest_nesting = 64;

struct NamedOperation {
    std::string_view name;
    Operation operation;
    std::size_t arguments;  ///< 0 for two or more.
};
constexpr std::array<NamedOperation, 10> named_operations{{{"abs", Operation::magnitude, 1},
                                                           {"sqrt", Operation::root, 1},
                                                           {"exp", Operation::exp, 1},
                                                           {"log", Operation::log, 1},
                                                           {"sin", Operation::sine, 1},
                                                           {"cos", Operation::cosine, 1},
                                                           {"floor", Operation::floor, 1},
                                                           {"atan2", Operation::angle, 2},
                                                           {"min", Operation::least, 0},
                                                           {"max", Operation::greatest, 0}}};

/// A function that is written in terms of others, with arguments a, b and c.
struct DerivedFunction {
    std::string_view name;
    std::size_t arguments;
    std::string_view body;
};
constexpr std::array<DerivedFunction, 15> derived_functions{{
    {"tan", 1, "sin(a) / cos(a)"},
    {"asin", 1, "atan2(a, sqrt(1 - a^2))"},
    {"acos", 1, "pi / 2 - asin(a)"},
    {"atan", 1, "atan2(a, 1)"},
    {"sinh", 1, "(exp(a) - exp(-a)) / 2"},
    {"cosh", 1, "(exp(a) + exp(-a)) / 2"},
    {"tanh", 1, "1 - 2 / (exp(2 * a) + 1)"},
    {"sign", 1, "clamp(a * 1e20, -1, 1)"},
    {"pow", 2, "a^b"},
    {"mod", 2, "a - b * floor(a / b)"},
    {"length", 2, "sqrt(a^2 + b^2)"},
    {"length", 3, "sqrt(a^2 + b^2 + c^2)"},
    {"clamp", 3, "min(max(a, b), c)"},
    {"mix", 3, "a + (b - a) * c"},
    {"smin", 3, "min(a, b) - max(c - abs(a - b), 0)^2 / (4 * c)"},
}};

/// Recursive descent, with one method for each level of precedence.
class FormulaParser {
public:
    FormulaParser(std::string_view text, FormulaGraph& graph) : text_(text), graph_(graph) {
        define("pi", graph.constant(std::numbers::pi));
        define("e", graph.constant(std::numbers::e));
    }

    void define(std::string_view name, Term term) { names_[name] = term; }

    /// Any definitions, each `name = sum;`, and then a sum.
    Term whole() {
        for (std::size_t start = place_;; start = place_) {
            const std::string_view name = word();
            if (name.empty() || !accept('=')) {
                place_ = start;
                break;
            }
            define(name, sum());
            expect(';');
        }
        const Term result = sum();
        if (next() != '\0' || place_ < text_.size()) fail("expected an operator, such as *, or the end");
        return result;
    }

    std::size_t place() const { return place_; }

private:
    unsigned char next() {
        while (place_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[place_])) != 0) ++place_;
        return place_ < text_.size() ? text_[place_] : '\0';
    }
    bool accept(unsigned char symbol) {
        const bool is_there = next() == symbol;
        place_ += is_there ? 1 : 0;
        return is_there;
    }
    void expect(char symbol) {
        if (!accept(symbol)) fail("expected '{}'", symbol);
    }
    /// Empty if none comes next.
    std::string_view word() {
        if (std::isalpha(next()) == 0) return {};
        const std::string_view rest = text_.substr(place_);
        const auto ends = [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; };
        const std::string_view found{rest.begin(), std::ranges::find_if(rest, ends)};
        place_ += found.size();
        return found;
    }

    Term sum() {
        Term term = product();
        while (next() == '+' || next() == '-') {
            const Operation operation = text_[place_++] == '+' ? Operation::add : Operation::subtract;
            term = graph_.binary(operation, term, product());
        }
        return term;
    }
    Term product() {
        Term term = factor();
        while (next() == '*' || next() == '/') {
            const bool multiplies = text_[place_++] == '*';
            term = multiplies ? graph_.binary(Operation::multiply, term, factor()) : graph_.divide(term, factor());
        }
        return term;
    }
    /// A power binds more tightly than a sign, and from the right.
    Term factor() {
        if (++depth_ > deepest_nesting) fail("it is nested more than {} deep", deepest_nesting);
        Term term = 0;
        if (accept('-')) {
            term = graph_.unary(Operation::scale, factor(), -1);
        } else if (accept('+')) {
            term = factor();
        } else {
            term = atom();
            const bool has_stars = next() == '*' && text_.substr(place_).starts_with("**");
            place_ += has_stars ? 2 : 0;
            if (has_stars || accept('^')) term = graph_.power(term, factor());
        }
        --depth_;
        return term;
    }
    Term atom() {
        if (accept('(')) {
            const Term inner = sum();
            expect(')');
            return inner;
        }
        const std::size_t start = place_;
        const std::string_view name = word();
        if (name.empty()) return number();
        if (accept('(')) return call(name, start);
        if (const auto found = names_.find(name); found != names_.end()) return found->second;
        place_ = start;
        std::string known;
        for (const auto& [other, term] : names_) known += formatted("{}{}", known.empty() ? "" : ", ", other);
        fail("unknown name '{}'; there are {}", name, known);
    }
    Term number() {
        double value = 0;
        const auto [end, problem] = std::from_chars(text_.data() + place_, text_.data() + text_.size(), value);
        if (problem == std::errc::result_out_of_range) fail("a number is out of range");
        if (problem != std::errc()) fail("expected a number, a name or '('");
        place_ = end - text_.data();
        return graph_.constant(value);
    }

    Term call(std::string_view name, std::size_t start) {
        std::vector<Term> arguments{sum()};
        while (accept(',')) arguments.push_back(sum());
        expect(')');
        for (const auto& [known, operation, count] : named_operations) {
            if (known != name || (count == 0 ? arguments.size() < 2 : arguments.size() != count)) continue;
            Term term = count == 1 ? graph_.unary(operation, arguments[0]) : arguments[0];
            for (const Term other : std::span(arguments).subspan(1)) term = graph_.binary(operation, term, other);
            return term;
        }
        for (const auto& [known, count, body] : derived_functions) {
            if (known != name || arguments.size() != count) continue;
            FormulaParser inner(body, graph_);
            for (std::size_t index = 0; index < count; ++index)
                inner.define(std::string_view("abc").substr(index, 1), arguments[index]);
            return inner.whole();
        }
        place_ = start;
        const bool exists = std::ranges::count(named_operations, name, &NamedOperation::name) > 0 ||
                            std::ranges::count(derived_functions, name, &DerivedFunction::name) > 0;
        if (exists) fail("{} does not take {} argument{}", name, arguments.size(), arguments.size() == 1 ? "" : "s");
        fail("unknown function '{}'", name);
    }

    std::string_view text_;
    FormulaGraph& graph_;
    std::map<std::string_view, Term> names_;
    std::size_t place_ = 0;
    int depth_ = 0;
};

}  // namespace

Formula parse_formula(std::string_view text, std::string_view variables) {
    if (text.size() > longest_formula) fail("the formula is longer than {} characters", longest_formula);
    FormulaGraph graph;
    FormulaParser parser(text, graph);
    for (Term variable = 0; variable < std::ssize(variables); ++variable)
        parser.define(variables.substr(variable, 1), variable);
    Term result = 0;
    try {
        result = parser.whole();
    } catch (const Error& error) {
        fail("at character {}: {}", parser.place() + 1, error.what());
    }
    return graph.tape(result);
}

}  // namespace tondo
