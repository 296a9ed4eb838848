#include "vector/ordering.hpp"

#include "vector/gather.hpp"

namespace tondo {
namespace {

/// Bounds on splitting, which only a heap of polygons that all cross each other meets. Past them, some overlaps are
/// painted in the wrong order.
constexpr std::size_t most_pieces_of_one = 1024;
constexpr std::size_t spare_pieces = 100000;

double middle_nearness(const Polygon& polygon) { return polygon.nearness.at(middle_of(polygon.outline)); }

template <class Key>
void sort_by_key(std::vector<Polygon>& polygons, const Key& key_of) {
    std::vector<std::pair<decltype(key_of(polygons[0])), std::size_t>> keys;
    for (const Polygon& polygon : polygons) keys.emplace_back(key_of(polygon), keys.size());
    std::ranges::sort(keys);
    std::vector<Polygon> sorted;
    sorted.reserve(keys.size());
    for (const auto& [key, index] : keys) sorted.push_back(std::move(polygons[index]));
    polygons = std::move(sorted);
}

/// Leaves one side of a line in `polygon`, and returns the other. Does nothing if the line passes it by.
std::optional<Polygon> split_off(Polygon& polygon, const ScreenLinear& line) {
    Outline kept = part_of(polygon.outline, line);
    Outline other = part_of(polygon.outline, -line);
    if (kept.empty() || other.empty()) return std::nullopt;
    polygon.outline = std::move(kept);
    return polygon.with(std::move(other));
}

/// A search in depth: a polygon waits on a stack until all that are behind it are painted.
class OverlapSorter {
public:
    explicit OverlapSorter(std::vector<Polygon> polygons) : behind_(polygons.size()) {
        const PolygonGrid grid(polygons);
        parallel_ranges(polygons.size(), 256, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) {
                const ScreenBox& box = grid.box(index);
                const auto may_be_behind = [&](const ScreenBox& other) { return other.low.z <= box.high.z; };
                for (const int other : grid.near(polygons[index].outline, box, may_be_behind)) {
                    if (layering_of(polygons[index], polygons[other]) == Layering::in_front)
                        behind_[index].push_back(other);
                }
            }
        });
        for (Polygon& polygon : polygons) pieces_.push_back({std::move(polygon), static_cast<int>(pieces_.size())});
    }

    std::vector<Polygon> sorted() && {
        std::vector<int> order;
        for (int whole = 0; whole < std::ssize(behind_); ++whole) {
            for (int piece = whole; piece != none;) {
                if (pieces_[piece].state == State::painted) {
                    piece = pieces_[piece].next;
                    continue;
                }
                for (push(piece); !stack_.empty();) step(order);
            }
        }
        std::vector<Polygon> polygons;
        polygons.reserve(order.size());
        for (const int piece : order) polygons.push_back(std::move(pieces_[piece].polygon));
        return polygons;
    }

private:
    enum class State : std::uint8_t { open, waiting, painted };
    struct Piece {
        Polygon polygon;
        int whole;
        int next = none;  ///< Another of the same whole.
        State state = State::open;
    };
    struct Wait {
        int piece;
        std::size_t checked = 0;   ///< How many of the wholes behind it are out of the way.
        std::vector<int> ignored;  ///< Pieces that close a cycle which could not be split.
    };

    void push(int piece) {
        pieces_[piece].state = State::waiting;
        stack_.push_back({piece});
    }

    int next_obstacle(Wait& wait) const {
        const Piece& piece = pieces_[wait.piece];
        for (const std::vector<int>& wholes = behind_[piece.whole]; wait.checked < wholes.size(); ++wait.checked) {
            const int whole = wholes[wait.checked];
            const bool are_whole = pieces_[whole].next == none && pieces_[piece.whole].next == none;
            for (int other = whole; other != none; other = pieces_[other].next) {
                if (pieces_[other].state == State::painted || std::ranges::count(wait.ignored, other) > 0) continue;
                if (are_whole || !overlap_of(piece.polygon.outline, pieces_[other].polygon.outline).empty())
                    return other;
            }
        }
        return none;
    }

    void step(std::vector<int>& order) {
        const int obstacle = next_obstacle(stack_.back());
        if (obstacle == none) {
            order.push_back(stack_.back().piece);
            pieces_[order.back()].state = State::painted;
            stack_.pop_back();
        } else if (pieces_[obstacle].state == State::open) {
            push(obstacle);
        } else if (!break_cycle(obstacle)) {
            stack_.back().ignored.push_back(obstacle);
        }
    }

    /// The cycle is the stack from `first` up, each in front of the next. One of them is split along an edge of the one
    /// behind it: the smallest that can be, since its pieces have the fewest others to be tested against.
    bool break_cycle(int first) {
        if (pieces_.size() > 4 * behind_.size() + spare_pieces) return false;
        std::vector<std::pair<double, std::size_t>> members;
        for (std::size_t place = stack_.size(); members.empty() || stack_[place].piece != first;) {
            --place;
            members.emplace_back(area_of(pieces_[stack_[place].piece].polygon.outline), place);
        }
        std::ranges::sort(members);
        for (const auto& [area, place] : members) {
            const int piece = stack_[place].piece;
            const Outline& behind =
                pieces_[place + 1 == stack_.size() ? first : stack_[place + 1].piece].polygon.outline;
            for (std::size_t corner = 0; corner < behind.size(); ++corner) {
                std::optional<Polygon> other = split_off(pieces_[piece].polygon, edge_of(behind, corner));
                if (!other) continue;
                const int next = std::exchange(pieces_[piece].next, static_cast<int>(pieces_.size()));
                pieces_.push_back({std::move(*other), pieces_[piece].whole, next});
                for (; stack_.size() > place; stack_.pop_back()) pieces_[stack_.back().piece].state = State::open;
                return true;
            }
        }
        return false;
    }

    std::vector<std::vector<int>> behind_;  ///< For each whole polygon.
    std::vector<Piece> pieces_;             ///< The wholes come first.
    std::vector<Wait> stack_;
};

}  // namespace

void sort_by_depth(std::vector<Polygon>& polygons) { sort_by_key(polygons, middle_nearness); }

void cut_piercing(std::vector<Polygon>& polygons, const PolygonGrid& grid) {
    polygons = gather_in_order<Polygon>(polygons.size(), 256, [&](std::size_t index, std::vector<Polygon>& pieces) {
        const Polygon& polygon = polygons[index];
        const ScreenBox& box = grid.box(index);
        const auto rank = [&](std::size_t which) { return std::pair(area_of(polygons[which].outline), which); };
        const auto shares_depths = [&](const ScreenBox& it) { return box.shares_depths(it); };
        const auto own_rank = rank(index);
        const std::size_t first = pieces.size();
        pieces.push_back(polygon);
        for (const int other : grid.near(polygon.outline, box, shares_depths)) {
            if (rank(other) <= own_rank || layering_of(polygon, polygons[other]) != Layering::piercing) continue;
            for (std::size_t piece = first, end = pieces.size(); piece < end && end - first < most_pieces_of_one;
                 ++piece) {
                if (layering_of(pieces[piece], polygons[other]) != Layering::piercing) continue;
                if (auto part = split_off(pieces[piece], polygon.nearness - polygons[other].nearness))
                    pieces.push_back(std::move(*part));
            }
        }
    });
}

void sort_by_overlap(std::vector<Polygon>& polygons, const PreparedScene& scene) {
    std::vector<double> farthest(scene.draws().size(), Bounds::infinity);
    for (const Polygon& polygon : polygons) {
        double& of_draw = farthest[scene.draw_of(polygon.element)];
        of_draw = std::min(of_draw, middle_nearness(polygon));
    }
    sort_by_key(polygons, [&](const Polygon& polygon) {
        const int draw = scene.draw_of(polygon.element);
        return std::tuple(farthest[draw], draw, middle_nearness(polygon));
    });
    polygons = OverlapSorter(std::move(polygons)).sorted();
}

}  // namespace tondo
