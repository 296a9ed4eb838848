#include "vector/fills.hpp"

namespace tondo {
namespace {

class SeamFinder {
public:
    SeamFinder(const std::vector<Fill>& fills, const View& view)
        : fills_(fills), topmost_(view, none), focal_length_(view.focal_length()) {
        topmost_.paint(fills, [](int index, const Vec2d& /*at*/, int& sample) { sample = index; });
    }

    /// Walks along each edge, and looks to both sides of it.
    std::vector<std::pair<Vec2d, Vec2d>> seams_of(int index) const {
        const Outline& outline = fills_[index].outline;
        const double reach = std::max(seam_stroke / 2, topmost_.spacing());
        std::vector<std::pair<Vec2d, Vec2d>> seams;
        for (std::size_t corner = 0; corner < outline.size(); ++corner) {
            const Vec2d& from = outline[corner];
            const Vec2d& to = outline[(corner + 1) % outline.size()];
            const ScreenLinear edge = edge_of(outline, corner);
            const Vec2d inward = Vec2d{edge.per_x, edge.per_y} * reach;
            const double size = (to.x - from.x) * edge.per_y - (to.y - from.y) * edge.per_x;
            const int steps = static_cast<int>(std::ceil(size / (2 * reach)));
            const auto along = [&](double step) { return mix(from, to, step / steps); };
            // Places where a stroke is neither needed nor harmful join those on either side.
            int start = none;
            int end = 0;
            for (int step = 0; step <= steps && steps > 0; ++step) {
                const Verdict verdict = step < steps ? judge(index, along(step + 0.5), inward) : Verdict::harmful;
                if (verdict == Verdict::needed) start = start == none ? step : start, end = step + 1;
                if (verdict != Verdict::harmful || start == none) continue;
                seams.emplace_back(along(std::exchange(start, none)), end == steps ? to : along(end));
            }
        }
        return seams;
    }

private:
    enum class Verdict : std::uint8_t { needed, harmless, harmful };

    Verdict judge(int index, const Vec2d& at, const Vec2d& inward) const {
        const int outside = topmost_.at(at - inward);
        const int inside = topmost_.at(at + inward);
        // Either half of the stroke may reach across a thin fill to an earlier one, where it must not stand out.
        const auto is_unseen_on = [&](int other) {
            return other >= index || (other != none && look_alike(index, other));
        };
        if (!is_unseen_on(outside) || !is_unseen_on(inside)) return Verdict::harmful;
        // An earlier neighbour has a stroke of its own here.
        if (outside < index && touches(outside, at)) return Verdict::harmful;
        const bool is_covered =
            inside == outside && area_of(fills_[inside].outline) > 64 && !lie_together(index, inside, at);
        return is_covered ? Verdict::harmless : Verdict::needed;
    }

    bool look_alike(int fill, int other) const {
        constexpr int levels_apart = 32;
        const Vec3<int> difference = convert<int>(fills_[fill].color.xyz()) - convert<int>(fills_[other].color.xyz());
        return dot(difference, difference) < 3 * square(levels_apart);
    }

    bool touches(int fill, const Vec2d& at) const {
        const Outline& outline = fills_[fill].outline;
        for (std::size_t corner = 0; corner < outline.size(); ++corner) {
            if (edge_of(outline, corner).at(at) < -1e-3) return false;
        }
        return true;
    }

    bool lie_together(int fill, int other, const Vec2d& at) const {
        constexpr double pixels_apart = 6;
        const double nearness = fills_[fill].nearness.at(at);
        return std::abs(fills_[other].nearness.at(at) - nearness) < nearness * pixels_apart / focal_length_;
    }

    const std::vector<Fill>& fills_;
    SamplePicture<int> topmost_;
    double focal_length_;
};

}  // namespace

void find_seams(std::vector<Fill>& fills, const View& view) {
    const SeamFinder finder(fills, view);
    parallel_ranges(fills.size(), 512, [&](std::size_t begin, std::size_t end) {
        for (; begin < end; ++begin) {
            if (fills[begin].is_opaque) fills[begin].seams = finder.seams_of(static_cast<int>(begin));
        }
    });
}

}  // namespace tondo
