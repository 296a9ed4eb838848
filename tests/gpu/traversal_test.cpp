#include "gpu/traversal.hpp"

#include "base/files.hpp"
#include "gpu/tree_builder.hpp"
#include "math/columns.hpp"
#include "tondo/load.hpp"
#include "trace/rays.hpp"
#include "trace/traced_stage.hpp"

namespace tondo::test {
namespace {

struct BothTrees {
    Options options{.env = EnvironmentPreset::none, .mode = Mode::path};
    PreparedScene prepared;
    TracedScene scene{prepared, Shapes::meshed};
    Rays on_processor{scene};
    gpu::BuiltTree tree = gpu::build_triangle_tree(scene.parts());

    explicit BothTrees(const Scene& given) : prepared(given, Moments(given).poses, options) {}

    Hit<float> nearest(const Ray<float>& ray) const {
        Hit<float> found{none};
        gpu::Traversal traversal;
        traversal.start(tree.view(), ray.origin, ray.direction, 0, endless);
        traversal.run(tree.view(), [&](const gpu::LeafPrimitive& triangle) {
            Hit<float> hit;
            if (!traversal.meets_visible(
                    scene.data(), triangle, false, [] { return 0.F; }, hit) ||
                !stops_ray(scene.data(), ray, hit, 0, false, nullptr))
                return;
            found = hit;
            traversal.far = hit.distance;
        });
        return found;
    }

    /// Rays go from anywhere in the bounds towards triangles. Returns how many meet another surface than the
    /// processor's do, as one that grazes an edge may.
    int count_differences(int rays) const {
        const Vec3f low = convert<float>(scene.bounds().low);
        const Vec3f size = convert<float>(scene.bounds().size());
        RandomStream<float> random{1};
        int differences = 0;
        for (int index = 0; index < rays && !tree.primitives.empty(); ++index) {
            const gpu::LeafPrimitive& target =
                tree.primitives[static_cast<std::size_t>(random.next() * static_cast<double>(tree.primitives.size()))];
            const Vec2f weights = in_triangle<float>({random.next(), random.next()});
            const Vec3f origin = low + size * Vec3f{random.next(), random.next(), random.next()};
            const Vec3f direction =
                normalize(target.a + (target.b - target.a) * weights.x + (target.c - target.a) * weights.y - origin);
            const Hit<float> found = nearest({origin, 0, direction, endless, 0, {index, 0}});
            const Hit<float> expected = lane_of<Hit>(
                on_processor.hits(
                    {spread<TwinFloats>(origin), 0, spread<TwinFloats>(direction), endless, 0, {index, 0}}, 1, 0, 0),
                0);
            const bool is_same_triangle =
                found.part == expected.part && (found.part == none || found.element == expected.element);
            const bool is_same_place = found.part != none && expected.part != none &&
                                       std::abs(found.distance - expected.distance) < 1e-5F * length(size);
            differences += is_same_triangle || is_same_place ? 0 : 1;
        }
        return differences;
    }
};

TEST(WideTree, HitsEqualTheProcessors) {
    Stage stage;
    stage.add(make_knot(1, 0.2F, 2, 3, 16));
    stage.add(make_plane({30, 0.1F}), {}, Transform::rotation({1, 1, 1}, 40));
    stage.add(make_box({1, 1, 1}), {.base_color = {1, 1, 1, 0.5F}, .alpha_mode = AlphaMode::blend}).instances = {
        at(1, 0, 0), at(0, 2, 0)};
    const BothTrees trees(stage.scene);
    EXPECT_LE(trees.count_differences(3000), 3);
}

TEST(WideTree, NoRayGetsOutThroughAnEdgeOrACorner) {
    Stage stage;
    stage.add(make_sphere(1, 40), {}, Transform::rotation({1, 2, 3}, 40));
    const BothTrees trees(stage.scene);
    const Vec3f inside = convert<float>(trees.scene.bounds().center()) + 0.01F;
    for (const gpu::LeafPrimitive& triangle : trees.tree.primitives) {
        for (const Vec3f& target : {triangle.a, (triangle.a + triangle.b) / 2.F, (triangle.b + triangle.c) / 2.F})
            ASSERT_NE(trees.nearest({inside, 0, normalize(target - inside), endless}).part, none);
    }
}

TEST(WideTree, SlowHitsEqualTheProcessorsOnEveryModelOfAFolder) {
    const char* const folder = std::getenv("TONDO_MODELS");
    if (folder == nullptr) GTEST_SKIP() << "TONDO_MODELS names no folder";
    int models = 0;
    int differences = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (const std::string kind = extension_of(entry.path()); kind != "glb" && kind != "gltf" && kind != "ply")
            continue;
        const int own = BothTrees(load(entry.path())).count_differences(10000);
        EXPECT_LE(own, 10) << entry.path();
        differences += own;
        ++models;
    }
    EXPECT_GT(models, 0);
    std::printf("%d of %d rays differ\n", differences, 10000 * models);
}

}  // namespace
}  // namespace tondo::test
