#pragma once

// Control flow over lanes. Where all lanes agree it is plain jumps. Where they do not, a mask says which lanes run, and
// the others wait at the end of a scope, which is then called divergent. Loops and calls never run with no lanes.

#include <functional>

#include "glsl/compiler/facts.hpp"
#include "glsl/compiler/term.hpp"

namespace tondo::glsl {

struct Scope {
    int id = 0;
    std::uint32_t label = 0;  ///< By which jumps name its end; 0 if none do.
    bool is_divergent = false;
    bool is_loop = false;
    bool is_jumped_out_of = false;  ///< To the end of a scope around it.
    LLVMBasicBlockRef end = nullptr;
    LLVMValueRef waiting = nullptr;  ///< Holds the mask of the lanes that have jumped to its end.
};

/// One side of a branch.
struct Arm {
    std::function<void()> write;
    bool is_brief = false;  ///< Cheaper to run for no lanes than to test for any.
};

class Flow {
public:
    Flow(const Code& code, Facts& facts);

    /// The open ones, from the outermost.
    std::span<const Scope> scopes() const { return scopes_; }
    /// The place among `scopes` of the innermost with that label, or id.
    std::optional<std::size_t> depth_of_label(std::uint32_t label) const;
    std::optional<std::size_t> depth_of_id(int id) const;

    Term mask() const;
    void set_mask(const Term& mask);
    /// Lets the lanes of `mask` start, with the full allowance of work for loops.
    void start(const Term& mask);

    void scope(std::uint32_t label, const std::function<void()>& body);
    /// `body` repeats until every lane has jumped to `label`. It returns the cost of one turn, in operations. The
    /// kernel returns `line` if the allowance runs out.
    void loop(std::uint32_t label, int line, const std::function<int()>& body);
    void branch(const Term& condition, const Arm& yes, const Arm& no);
    /// Sends the running lanes to the end of the scope at that depth.
    void jump(std::size_t depth);

private:
    void open(std::uint32_t label, bool is_divergent);
    void open_target(std::uint32_t label);
    Scope close();
    void close_target();
    void branch_together(const Term& condition, const Arm& yes, const Arm& no);
    LLVMBasicBlockRef next_meeting() const;
    void jump_if_no_lanes(LLVMBasicBlockRef target);

    const Code& code_;
    Facts& facts_;
    LLVMTypeRef mask_type_;
    LLVMValueRef mask_;
    LLVMValueRef allowance_;
    std::vector<Scope> scopes_;
    int scope_count_ = 0;
};

}  // namespace tondo::glsl
