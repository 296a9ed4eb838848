#pragma once

#include <cstdint>
#include <set>
#include <utility>

namespace tondo::glsl {

/// What attempts to write a kernel have learnt. Every attempt numbers its scopes and variables alike. One that learns
/// something has built on a false assumption, and is thrown away.
class Facts {
public:
    enum class Kind : std::uint8_t {
        scope_diverges,       ///< Lanes reach its end at different times.
        variable_varies,      ///< Lanes may read different values from it.
        variable_lives_long,  ///< It is used outside the scope that first gives it a value.
    };

    bool holds(Kind kind, int subject) const { return known_.contains({kind, subject}); }
    void learn(Kind kind, int subject) { known_.insert({kind, subject}); }
    std::size_t count() const { return known_.size(); }

private:
    std::set<std::pair<Kind, int>> known_;
};

}  // namespace tondo::glsl
