// Tangent frames by the conventions of MikkTSpace (Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited"), in
// which normal maps are baked. Triangles of one hand that meet at a vertex share its tangent; MikkTSpace also asks
// that edges join them, which matters only where a mesh touches itself in a point with the same normal and UV.

#include "scene/tangents.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <span>

#include "base/parallel.hpp"
#include "scene/vertex_copies.hpp"
#include "scene/weld.hpp"

namespace tondo {
namespace {

constexpr std::size_t triangles_per_job = 1 << 11;
constexpr std::size_t triangles_per_batch = 1 << 17;  ///< Bounds the scratch memory.
constexpr std::size_t vertices_per_job = 1 << 13;

/// Whether tangent, bitangent and normal make a right-handed frame or its mirror image. A triangle without area, in
/// space or in the texture, is `undecided`.
enum class Hand : std::uint8_t { right, left, undecided };

struct Surface {
    std::span<const std::uint32_t> indices;
    std::span<const Vec3f> positions;
    std::span<const Vec3f> normals;
    std::span<const Vec2f> uvs;

    std::size_t triangle_count() const { return indices.size() / 3; }
    std::span<const std::uint32_t> corners(std::size_t triangle) const { return indices.subspan(3 * triangle, 3); }
};

/// The sum of the corners' tangents at each welded vertex, for each hand.
class TangentSums {
public:
    explicit TangentSums(const Surface& surface)
        : welded_(weld(surface.positions, surface.normals, surface.uvs)), sums_(2 * welded_.size()) {}

    void add(std::uint32_t vertex, Hand hand, const Vec3f& tangent) {
        Vec3f& sum = sums_[slot(vertex, hand)];
        sum = sum + tangent;
    }
    const Vec3f& at(std::uint32_t vertex, Hand hand) const { return sums_[slot(vertex, hand)]; }

private:
    std::size_t slot(std::uint32_t vertex, Hand hand) const {
        return (hand == Hand::left ? welded_.size() : 0) + welded_[vertex];
    }

    std::vector<std::uint32_t> welded_;
    std::vector<Vec3f> sums_;
};

Vec3f across(const Vec3f& unit_normal, const Vec3f& v) { return v - unit_normal * dot(unit_normal, v); }

/// A triangle's tangent laid into the plane of a corner's normal, as long as the corner's angle in that plane.
Vec3f corner_tangent(const Vec3f& tangent, const Vec3f& normal, const Vec3f& to_next, const Vec3f& to_previous) {
    const Vec3f direction = across(normal, tangent);
    const Vec3f first = across(normal, to_next);
    const Vec3f second = across(normal, to_previous);
    const float cosine = dot(first, second) / (length(first) * length(second));
    const float scale = std::acos(std::clamp(cosine, -1.0F, 1.0F)) / length(direction);
    return std::isfinite(scale) ? direction * scale : Vec3f{};
}

struct TriangleFrame {
    Hand hand;
    std::array<Vec3f, 3> tangents;
};

TriangleFrame frame_of(const Surface& surface, std::size_t triangle) {
    const std::span<const std::uint32_t> corners = surface.corners(triangle);
    const auto edge = [&](int from, int to) {
        return surface.positions[corners[to]] - surface.positions[corners[from]];
    };
    const std::array edges{edge(0, 1), edge(1, 2), edge(2, 0)};
    const Vec2f first_step = surface.uvs[corners[1]] - surface.uvs[corners[0]];
    const Vec2f second_step = surface.uvs[corners[2]] - surface.uvs[corners[1]];
    // In `double` the products are exact, so that UVs in a line give zero even where multiply and add are fused.
    const double uv_area = double{first_step.x} * second_step.y - double{first_step.y} * second_step.x;
    const bool is_collapsed = std::ranges::find(edges, Vec3f{}) != edges.end();
    if (is_collapsed || !(std::abs(uv_area) > 0)) return {.hand = Hand::undecided};

    // The bitangent points up the image while v runs down it, so a negative area is the unmirrored case.
    TriangleFrame frame{.hand = uv_area < 0 ? Hand::right : Hand::left};
    const Vec3f along_u = (edges[0] * second_step.y - edges[1] * first_step.y) * (uv_area < 0 ? -1.0F : 1.0F);
    for (int corner = 0; corner < 3; ++corner) {
        const Vec3f normal = normalize(surface.normals[corners[corner]]);
        frame.tangents[corner] = corner_tangent(along_u, normal, edges[corner], -edges[(corner + 2) % 3]);
    }
    return frame;
}

/// Adds each corner's tangent to `sums`, in the order of the triangles, and returns their hands.
std::vector<Hand> accumulate(const Surface& surface, TangentSums& sums) {
    std::vector<Hand> hands(surface.triangle_count());
    Buffer<TriangleFrame> frames;
    for (std::size_t first = 0; first < hands.size(); first += triangles_per_batch) {
        frames.resize(std::min(triangles_per_batch, hands.size() - first));
        parallel_ranges(frames.size(), triangles_per_job, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) frames[index] = frame_of(surface, first + index);
        });
        for (std::size_t index = 0; index < frames.size(); ++index) {
            const auto& [hand, tangents] = frames[index];
            const std::span<const std::uint32_t> corners = surface.corners(first + index);
            for (int corner = 0; corner < 3; ++corner) sums.add(corners[corner], hand, tangents[corner]);
            hands[first + index] = hand;
        }
    }
    return hands;
}

/// Gives each undecided triangle the hand that its neighbours have at most of its corners.
void follow_neighbours(std::span<Hand> hands, const Surface& surface, const TangentSums& sums) {
    for (std::size_t triangle = 0; triangle < hands.size(); ++triangle) {
        if (hands[triangle] != Hand::undecided) continue;
        const auto votes = [&](Hand hand) {
            return std::ranges::count_if(surface.corners(triangle),
                                         [&](std::uint32_t vertex) { return sums.at(vertex, hand) != Vec3f{}; });
        };
        hands[triangle] = votes(Hand::left) > votes(Hand::right) ? Hand::left : Hand::right;
    }
}

/// The vertices after splitting: the original ones, then a copy of each that triangles of both hands use.
struct SplitVertices {
    std::vector<Hand> hands;
    std::vector<std::uint32_t> originals;  ///< Of the copies.
};

SplitVertices split_by_hand(std::span<std::uint32_t> indices, std::span<const Hand> triangle_hands,
                            std::size_t vertex_count) {
    SplitVertices split{.hands = std::vector(vertex_count, Hand::undecided)};
    std::vector<std::uint32_t> copies(vertex_count);  // 0 until there is one.
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
        const std::uint32_t vertex = indices[corner];
        const Hand hand = triangle_hands[corner / 3];
        if (split.hands[vertex] == Hand::undecided) split.hands[vertex] = hand;
        if (split.hands[vertex] == hand) continue;
        if (copies[vertex] == 0) {
            copies[vertex] = static_cast<std::uint32_t>(split.hands.size());
            split.hands.push_back(hand);
            split.originals.push_back(vertex);
        }
        indices[corner] = copies[vertex];
    }
    return split;
}

/// Where the UVs give no direction, any that is square to the normal will do.
Vec4f finish_tangent(const Vec3f& sum, const Vec3f& normal, Hand hand) {
    Vec3f tangent = normalize(sum);
    if (tangent == Vec3f{}) tangent = normalize(cross(Vec3f{0, 1, 0}, normal));
    if (!(length(tangent) > 0)) tangent = {1, 0, 0};
    return {tangent.x, tangent.y, tangent.z, hand == Hand::left ? -1.0F : 1.0F};
}

}  // namespace

Primitive with_tangents(const Primitive& primitive, int uv_set) {
    const std::size_t vertex_count = primitive.positions.size();
    assert(primitive.topology == Topology::triangles && primitive.normals.size() == vertex_count);
    const bool has_uvs = uv_set < std::ssize(primitive.uv_sets) && !primitive.uv_sets[uv_set].empty();
    const std::vector<Vec2f> zeros(has_uvs ? 0 : vertex_count);
    const Surface surface{primitive.indices, primitive.positions, primitive.normals,
                          has_uvs ? primitive.uv_sets[uv_set] : zeros};

    TangentSums sums(surface);
    std::vector<Hand> hands = accumulate(surface, sums);
    follow_neighbours(hands, surface, sums);

    Primitive result = primitive;
    for (MorphTarget& target : result.morph_targets) target.tangents.clear();
    const SplitVertices split = split_by_hand(result.indices, hands, vertex_count);
    append_copies(result, split.originals);

    result.tangents.resize(split.hands.size());
    parallel_ranges(result.tangents.size(), vertices_per_job, [&](std::size_t begin, std::size_t end) {
        for (auto vertex = static_cast<std::uint32_t>(begin); vertex < end; ++vertex) {
            const std::uint32_t original = vertex < vertex_count ? vertex : split.originals[vertex - vertex_count];
            const Hand hand = split.hands[vertex];
            result.tangents[vertex] = finish_tangent(sums.at(original, hand), result.normals[vertex], hand);
        }
    });
    return result;
}

}  // namespace tondo
