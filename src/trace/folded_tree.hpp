#pragma once

// A binary tree, folded into the wide tree of least expected cost (Ylitie et al. 2017).
// `Rules` gives the `width` of a node, how many elements are `tested_together` at a `test_cost` for a node's 1, and the
// `most_in_leaf`.

#include <memory>

#include "base/parallel.hpp"
#include "trace/division.hpp"

namespace tondo {

template <class Rules>
struct FoldedBranch {
    Box box = Box::empty();
    std::unique_ptr<std::array<FoldedBranch, 2>> children;  ///< Null at a tip,
    const ElementBox* elements = nullptr;                   ///< which has these.
    int count = 0;
    bool is_leaf = true;  ///< If it takes one slot.
    /// By the slots that it may take, less one: the least cost, and how many of them its first child then takes; 0 if
    /// it takes just one itself. The last entry is for a node of its own.
    std::array<float, Rules::width> costs{};
    std::array<std::uint8_t, Rules::width> first_slots{};

    float cost_as_leaf() const {
        return box.half_area() * Rules::test_cost * to_float((count - 1) / Rules::tested_together + 1);
    }

    void weigh() {
        const auto& [first, second] = *children;
        box = first.box;
        box.add(second.box);
        count = first.count + second.count;
        costs.fill(endless);
        for (int slots = 2; slots <= Rules::width; ++slots) {
            for (int taken = 1; taken < slots; ++taken) {
                const float cost = first.costs[taken - 1] + second.costs[slots - taken - 1];
                if (taken > 1 && cost >= costs[slots - 1]) continue;
                costs[slots - 1] = cost;
                first_slots[slots - 1] = taken;
            }
        }
        const float as_node = box.half_area() + costs.back();
        is_leaf = count <= Rules::most_in_leaf && cost_as_leaf() <= as_node;
        costs[0] = is_leaf ? cost_as_leaf() : as_node;
        for (int slots = 2; slots < Rules::width; ++slots) {
            if (costs[slots - 1] < costs[0]) continue;
            costs[slots - 1] = costs[0];
            first_slots[slots - 1] = 0;
        }
    }

    /// Appends what is to stand in at most that many slots.
    void spread(int slots, std::vector<const FoldedBranch*>& members) const {
        const int taken = first_slots[slots - 1];
        if (taken == 0) return members.push_back(this);
        (*children)[0].spread(taken, members);
        (*children)[1].spread(slots - taken, members);
    }

    template <class Visit>
    void for_each_element(const Visit& visit) const {
        if (elements != nullptr) return void(std::for_each_n(elements, count, std::cref(visit)));
        for (const FoldedBranch& child : *children) child.for_each_element(visit);
    }
};

template <class Rules>
class FoldedTree {
public:
    using Branch = FoldedBranch<Rules>;

    /// There must be a box.
    explicit FoldedTree(ElementBoxes given) : given_(std::move(given)) {
        ElementGroup all{given_.boxes, given_.count, Box::empty()};
        for (const ElementBox& element : all.elements()) all.box.add(element.box);
        // Level by level, until the shoots are small enough to keep all threads busy to the end.
        const std::size_t largest_job = std::max<std::size_t>(4096, all.count / 512);
        std::vector<Shoot> jobs;
        std::vector<Branch*> upper;
        for (std::vector<Shoot> level{{&root_, all, 0}}; !level.empty();) {
            std::ranges::sort(level, std::greater(), [](const Shoot& shoot) { return shoot.group.count; });
            for (; !level.empty() && level.back().group.count <= largest_job; level.pop_back())
                jobs.push_back(level.back());
            std::vector<Shoot> next(2 * level.size());
            parallel_for(level.size(),
                         [&](std::size_t index) { std::ranges::copy(fork(level[index]), &next[2 * index]); });
            for (const Shoot& shoot : std::exchange(level, std::move(next))) upper.push_back(shoot.branch);
        }
        parallel_for(jobs.size(), [&](std::size_t job) { grow(jobs[job]); });
        std::for_each(upper.rbegin(), upper.rend(), std::mem_fn(&Branch::weigh));
    }

    const Branch& root() const { return root_; }

private:
    /// A branch that is still to be made.
    struct Shoot {
        Branch* branch;
        ElementGroup group;
        int depth;
    };

    std::array<Shoot, 2> fork(const Shoot& shoot) const {
        constexpr int deepest_choice = 48;
        const auto [first, second] = shoot.depth < deepest_choice
                                         ? divide(shoot.group, given_.parts, Rules::tested_together)
                                         : halve(shoot.group);
        auto& children = *(shoot.branch->children = std::make_unique<std::array<Branch, 2>>());
        return {{{&children.front(), first, shoot.depth + 1}, {&children.back(), second, shoot.depth + 1}}};
    }

    void grow(const Shoot& shoot) const {
        Branch& branch = *shoot.branch;
        if (shoot.group.count > Rules::tested_together) {
            for (const Shoot& half : fork(shoot)) grow(half);
            return branch.weigh();
        }
        for (const ElementBox& element : shoot.group.elements()) branch.box.add(element.box);
        branch.elements = shoot.group.room.data();
        branch.count = static_cast<int>(shoot.group.count);
        branch.costs.fill(branch.cost_as_leaf());
    }

    ElementBoxes given_;
    Branch root_;
};

}  // namespace tondo
