#include "prepare/prefilter.hpp"

#include "base/parallel.hpp"
#include "math/blocks.hpp"

namespace tondo {
namespace {

constexpr int patch_side = 8;
/// A node may stand for its children if it is at most this wide, as a share of its distance or of the lobe's width.
constexpr float opening_ratio = 0.4F;

}  // namespace

SkyTree::SkyTree(const Image<float>& panorama) {
    const auto [width, height] = panorama.size;
    std::vector<Vec3f> equator(width);
    for (int x = 0; x < width; ++x)
        equator[x] = direction_from_equirectangular<float>({(to_float(x) + 0.5F) / to_float(width), 0.5F});
    Image<Node> leaves(panorama.size, 1);
    for (int y = 0; y < height; ++y) {
        const Vec3f meridian = direction_from_equirectangular<float>({0.5F, (to_float(y) + 0.5F) / to_float(height)});
        const float solid_angle = meridian.x * square(pi / to_float(height));
        for (int x = 0; x < width; ++x) {
            const float* const rgb = panorama.at(x, y);
            *leaves.at(x, y) = {{equator[x].x * meridian.x, meridian.y, equator[x].z * meridian.x},
                                solid_angle,
                                Vec3f{rgb[0], rgb[1], rgb[2]} * solid_angle};
        }
    }
    levels_.push_back(std::move(leaves));

    while (levels_.front().size != root_size) {
        const Image<Node>& children = levels_.front();
        Image<Node> parents({children.size.width / 2, children.size.height / 2}, 1);
        for (int y = 0; y < parents.size.height; ++y) {
            for (int x = 0; x < parents.size.width; ++x) {
                Node sum{};
                for (int quarter = 0; quarter < 4; ++quarter) {
                    const Node& child = *children.at(2 * x + quarter % 2, 2 * y + quarter / 2);
                    const float brightness = luminance(child.power) + 1e-9F * child.solid_angle;
                    sum = {sum.direction + child.direction * brightness, sum.solid_angle + child.solid_angle,
                           sum.power + child.power};
                }
                *parents.at(x, y) = {normalize(sum.direction), sum.solid_angle, sum.power};
            }
        }
        levels_.insert(levels_.begin(), std::move(parents));
    }
}

void SkyTree::collect(const Vec3f& center, const Thresholds& open_above, std::size_t depth, int x, int y,
                      std::vector<Node>& cut) const {
    const Node& node = *levels_[depth].at(x, y);
    if (depth == open_above.size() || dot(node.direction, center) <= open_above[depth]) {
        cut.push_back(node);
        return;
    }
    for (int quarter = 0; quarter < 4; ++quarter) {
        collect(center, open_above, depth + 1, 2 * x + quarter % 2, 2 * y + quarter / 2, cut);
    }
}

void SkyTree::convolve(float roughness, int side, RadianceTexel* map) const {
    // No lobe is narrower than the leaves or the texels, which would slip through it.
    const float leaf_angle = pi / to_float(levels_.back().size.height);
    const float texel_angle = 4 / to_float(side);
    const float alpha = std::max({square(roughness), 0.6F * leaf_angle, 0.4F * texel_angle});
    const float lobe_angle = 2 * alpha;
    Thresholds open_above;
    for (std::size_t depth = 0; depth + 1 < levels_.size(); ++depth) {
        const float angle = pi / to_float(root_size.height << depth);
        if (angle <= opening_ratio * lobe_angle) break;
        open_above.push_back(std::cos(min(angle / opening_ratio + 0.7F * patch_side * texel_angle, pi)));
    }

    const auto direction_at = [&]<Lane Float>(Float x, Float y) {
        return direction_from_octahedral<Float>({saturate(x / to_float(side)), saturate(y / to_float(side))});
    };
    const auto convolve_block = [&](std::span<const Node> cut, int left, int top) {
        const Ints x = lane_columns() + left;
        const Ints y = lane_rows() + top;
        const Vec3<Floats> direction = direction_at(to_float(x), to_float(y));
        Vec3<Floats> power{0, 0, 0};
        Floats solid_angle = 0;
        for (const Node& node : cut) {
            // With the eye along the normal, the half vector's squared cosine is (1 + cosine) / 2.
            const Floats cosine = dot(direction, spread<Floats>(node.direction));
            const Floats weight = max(Floats(0), cosine) / square(1 + square(alpha) + cosine * (square(alpha) - 1));
            power = power + spread<Floats>(node.power) * weight;
            solid_angle += node.solid_angle * weight;
        }
        const Vec3<LaneArray<float>> radiance = each(power / solid_angle, lanes_of<float>);
        const LaneArray<std::int32_t> texels = y * (side + 1) + x;
        for_each_lane(bits_of(x <= side && y <= side),
                      [&](int lane) { map[texels[lane]] = RadianceTexel::of(lane_of(radiance, lane)); });
    };

    parallel_for(side / patch_side + 1, [&](std::size_t patch_row) {
        const int top = static_cast<int>(patch_row) * patch_side;
        std::vector<Node> cut;
        for (int left = 0; left <= side; left += patch_side) {
            constexpr float middle = (patch_side - 1) / 2.F;
            const Vec3f center = direction_at(to_float(left) + middle, to_float(top) + middle);
            cut.clear();
            for (int root = 0; root < root_size.width * root_size.height; ++root) {
                collect(center, open_above, 0, root % root_size.width, root / root_size.width, cut);
            }
            for (int y = top; y < top + patch_side; y += block_height) {
                for (int x = left; x < left + patch_side; x += block_width) convolve_block(cut, x, y);
            }
        }
    });
}

}  // namespace tondo
