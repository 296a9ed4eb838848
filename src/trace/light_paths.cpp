#include "trace/light_paths.hpp"

#include <map>
#include <set>

#include "base/fail.hpp"

namespace tondo {
namespace {

constexpr std::size_t most_passes = 32;
constexpr std::size_t longest_expression = 256;
constexpr std::size_t most_states = 1 << 14;

/// A set of letters of the expressions, each counted where it stands.
using Places = std::set<int>;

/// Glushkov's automaton, whose states are the letters. It reads a path from the eye, so from the last letter back.
struct Letters {
    struct Letter {
        char event;
        Places before;             ///< Those that may stand just before it.
        std::uint32_t begins = 0;  ///< The passes whose paths may begin with it.
    };
    std::vector<Letter> all;

    /// Those of `places` that are `event`, replaced by what may stand before them.
    Places step(const Places& places, char event) const {
        Places next;
        for (const int place : places) {
            if (all[place].event == event) next.insert(all[place].before.begin(), all[place].before.end());
        }
        return next;
    }
};

struct Phrase {
    Places first, last;
    bool may_be_empty = false;
};

class Parser {
public:
    Parser(const LightPathPass& pass, Letters& letters) : pass_(pass), text_(pass.expression), letters_(letters) {}

    Phrase parse() {
        if (text_.size() > longest_expression) refuse("the expression is too long");
        Phrase whole = choice();
        if (next() != '\0' || position_ < text_.size()) refuse("this ')' closes nothing");
        return whole;
    }

private:
    char next() {
        while (position_ < text_.size() && text_[position_] == ' ') ++position_;
        return position_ < text_.size() ? text_[position_] : '\0';
    }

    [[noreturn]] void refuse(std::string_view cause) const {
        fail<UsageError>("{}={}: position {}: {}", pass_.name, text_, position_ + 1, cause);
    }

    void link(const Phrase& earlier, const Phrase& later) {
        for (const int place : later.first) letters_.all[place].before.insert(earlier.last.begin(), earlier.last.end());
    }

    Phrase choice() {
        Phrase all = sequence();
        while (next() == '|') {
            ++position_;
            Phrase other = sequence();
            all.first.merge(other.first);
            all.last.merge(other.last);
            all.may_be_empty |= other.may_be_empty;
        }
        return all;
    }

    Phrase sequence() {
        Phrase all = repetition();
        while (next() != '\0' && next() != '|' && next() != ')') {
            Phrase later = repetition();
            link(all, later);
            if (all.may_be_empty) all.first.merge(later.first);
            if (later.may_be_empty) later.last.merge(all.last);
            all = {all.first, later.last, all.may_be_empty && later.may_be_empty};
        }
        return all;
    }

    Phrase repetition() {
        Phrase phrase = atom();
        for (; next() == '*' || next() == '+' || next() == '?'; ++position_) {
            if (next() != '?') link(phrase, phrase);
            if (next() != '+') phrase.may_be_empty = true;
        }
        return phrase;
    }

    Phrase atom() {
        const char letter = next();
        if (std::string_view("LDSE(").find(letter) == std::string_view::npos) refuse("expected L, D, S, E or '('");
        ++position_;
        if (letter != '(') {
            const auto place = static_cast<int>(letters_.all.size());
            letters_.all.push_back({letter});
            return {{place}, {place}};
        }
        Phrase inside = choice();
        if (next() != ')') refuse("expected ')'");
        ++position_;
        return inside;
    }

    const LightPathPass& pass_;
    std::string_view text_;
    Letters& letters_;
    std::size_t position_ = 0;
};

}  // namespace

std::vector<PathState> compile_light_paths(std::span<const LightPathPass> passes) {
    if (passes.size() > most_passes) fail<UsageError>("there may be at most {} expressions", most_passes);
    Letters letters;
    Places ends;
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
        Phrase whole = Parser(passes[pass], letters).parse();
        for (const int place : whole.first) letters.all[place].begins |= 1U << pass;
        ends.merge(whole.last);
    }

    // Each state is the set of letters that may come next.
    std::vector<Places> sets{letters.step(ends, 'E')};
    std::map<Places, int> numbers{{sets[0], 0}};
    std::vector<PathState> states;
    std::uint32_t reached = 0;
    while (states.size() < sets.size()) {
        if (sets.size() > most_states)
            fail<UsageError>("the expressions are too intricate: they need over {} states", most_states);
        const Places places = sets[states.size()];
        const auto after = [&](char event) {
            const auto [entry, is_new] = numbers.try_emplace(letters.step(places, event), sets.size());
            if (is_new) sets.push_back(entry->first);
            return entry->second;
        };
        PathState& state = states.emplace_back(PathState{after('D'), after('S')});
        for (const int place : places) state.passes |= letters.all[place].event == 'L' ? letters.all[place].begins : 0;
        reached |= state.passes;
    }
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
        if ((reached >> pass & 1) != 0) continue;
        fail<UsageError>("{}={}: position 1: no path can match: each starts with its one L and ends with its one E",
                         passes[pass].name, passes[pass].expression);
    }
    return states;
}

}  // namespace tondo
