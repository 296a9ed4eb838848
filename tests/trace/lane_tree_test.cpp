#include "math/columns.hpp"
#include "trace/beam_search.hpp"
#include "trace/traced_scene.hpp"
#include "trace/traced_stage.hpp"

namespace tondo::test {
namespace {

constexpr LaneBits all_rays = all_lanes << lane_count | all_lanes;

class Searched {
public:
    explicit Searched(const Scene& given) : prepared_(given, Moments(given).poses, options_) {
        for (const Part& part : scene_.parts()) bounds_.add(scene_.bounds_of(part));
        tree_.add(box_triangles(scene_.parts(), is_still_mesh));
    }

    const LaneTree& tree() const { return tree_; }
    Vec3f anywhere() {
        return convert<float>(bounds_.low) +
               convert<float>(bounds_.size()) * Vec3f{random_.next(), random_.next(), random_.next()};
    }
    Vec3f center() const { return convert<float>(bounds_.center()); }

    Search search(const Ray<TwinFloats>& rays) const {
        return {tree_, rays, all_rays, false, 0, [](const Hit<float>&, int, bool) { return true; }};
    }

    template <class Visit>
    void for_each_triangle(const Visit& visit) const {
        for (const Part& part : scene_.parts()) {
            for (int element = 0; element < part.element_count; ++element)
                visit(corner_of(part.keys[0], element, 0), corner_of(part.keys[0], element, 1),
                      corner_of(part.keys[0], element, 2));
        }
    }

    /// By trying every triangle, in `double`.
    double distance_along(const Ray<float>& ray) const {
        double nearest = endless;
        const Vec3d direction = convert<double>(ray.direction);
        for_each_triangle([&](const Vec3f& first, const Vec3f& second, const Vec3f& third) {
            const auto from_origin = [&](const Vec3f& corner) {
                return convert<double>(corner) - convert<double>(ray.origin);
            };
            const Vec3d a = from_origin(first);
            const Vec3d b = from_origin(second);
            const Vec3d c = from_origin(third);
            const Vec3d weights{dot(cross(b, c), direction), dot(cross(c, a), direction), dot(cross(a, b), direction)};
            const double distance = dot(cross(a, b), c) / (weights.x + weights.y + weights.z);
            if (weights.x * weights.y >= 0 && weights.y * weights.z >= 0 && weights.x * weights.z >= 0 && distance > 0)
                nearest = std::min(nearest, distance);
        });
        return nearest;
    }

    Vec3f position_of(const Hit<float>& hit) const {
        const auto corner = [&](int index) { return corner_of(scene_.parts()[hit.part].keys[0], hit.element, index); };
        return corner(0) + (corner(1) - corner(0)) * hit.weights.x + (corner(2) - corner(0)) * hit.weights.y;
    }

private:
    Options options_{.env = EnvironmentPreset::none, .mode = Mode::path};
    PreparedScene prepared_;
    TracedScene scene_{prepared_, Shapes::meshed};
    LaneTree tree_;
    Bounds bounds_;
    RandomStream<float> random_{1};
};

/// `ends(lane)` gives where each starts, and a point that it goes through.
template <class Ends>
Ray<TwinFloats> rays_through(const Ends& ends) {
    Columns<Ray> columns(twin_lane_count);
    for (int lane = 0; lane < twin_lane_count; ++lane) {
        const auto [from, to] = ends(lane);
        columns.push({from, 0, normalize(to - from), endless});
    }
    Ray<TwinFloats> rays;
    columns.load(0, twin_lane_count, rays);
    return rays;
}

/// A knot among long thin boards, which are cut, and a stack of equal triangles, which no plane divides.
Scene thicket(const Material& boards = {}) {
    Stage stage;
    stage.add(make_knot(1, 0.2F, 2, 3, 8));
    for (int board = 0; board < 40; ++board) {
        stage.add(make_plane({5, 0.05F}), boards, Transform::rotation({1, 2, 3}, 9 * board) * at(0, 0.02 * board, 0));
        stage.add(make_plane({0.5, 0.5}), boards, at(1, 1, 1));
    }
    return stage.scene;
}

TEST(LaneTree, ScatteredRaysAndBeamsHitWhatATestOfEveryTriangleFinds) {
    Searched searched(thicket());
    int differences = 0;
    int hits = 0;
    int beams = 0;
    for (int round = 0; round < 120; ++round) {
        const Vec3f from = searched.anywhere();
        const Vec3f to = mix(searched.anywhere(), searched.center(), 0.6F);
        const float width = std::array{1.F, 0.003F, 0.F}[round % 3];
        const Ray<TwinFloats> rays = rays_through([&](int) {
            return std::pair(mix(from, searched.anywhere(), width), mix(to, searched.anywhere(), max(width, 0.002F)));
        });
        const Search search = searched.search(rays);
        beams += is_narrow(search) && search_beam(search, true) ? 1 : 0;
        const Hit<TwinFloats> found = nearest_hits(search);
        EXPECT_EQ(stopped_lanes(search), bits_of(as_mask(found.part != none)));
        for (int lane = 0; lane < twin_lane_count; ++lane) {
            const Ray<float> ray = lane_of<Ray>(rays, lane);
            const Hit<float> hit = lane_of<Hit>(found, lane);
            differences += std::abs(hit.distance - searched.distance_along(ray)) < 1e-4 ? 0 : 1;
            if (hit.part == none) continue;
            ++hits;
            EXPECT_LT(length(searched.position_of(hit) - ray.origin - ray.direction * hit.distance), 1e-4);
        }
    }
    EXPECT_LE(differences, 1) << "one may graze an edge";
    EXPECT_GT(hits, 30 * twin_lane_count);
    EXPECT_GT(beams, 40);
}

TEST(LaneTree, NoRayGetsOutThroughAnEdgeOrACorner) {
    for (const double angle : {0, 40}) {
        Stage stage;
        stage.add(angle == 0 ? make_box({1, 2, 3}) : make_sphere(1, 24), {}, Transform::rotation({1, 2, 3}, angle));
        Searched searched(stage.scene);
        searched.for_each_triangle([&](const Vec3f& a, const Vec3f& b, const Vec3f& c) {
            for (const Vec3f& target : {a, (a + b) / 2.F, (b + c) / 2.F, (c + a) / 2.F}) {
                for (const float width : {0.5F, 1e-3F, 0.F}) {
                    const Ray<TwinFloats> rays = rays_through(
                        [&](int) { return std::pair(mix(searched.center(), searched.anywhere(), width), target); });
                    ASSERT_TRUE(all(as_mask(nearest_hits(searched.search(rays)).part != none)));
                    ASSERT_EQ(stopped_lanes(searched.search(rays)), all_rays);
                }
            }
        });
    }
}

TEST(LaneTree, ARayHitsTheSameBitsAloneAsInABeam) {
    Stage stage;
    for (int copy = 0; copy < 20; ++copy) stage.add(make_sphere(1, 8), {}, Transform::rotation({1, 2, 3}, 40));
    Searched searched(stage.scene);
    int beams = 0;
    for (int round = 0; round < 100; ++round) {
        const Vec3f to = searched.anywhere();
        const Ray<TwinFloats> rays =
            rays_through([&](int) { return std::pair(searched.center(), mix(to, searched.anywhere(), 0.002F)); });
        Search search = searched.search(rays);
        beams += is_narrow(search) && search_beam(search, true) ? 1 : 0;
        const Hit<TwinFloats> together = nearest_hits(search);
        for (int lane = 0; lane < twin_lane_count; ++lane) {
            search.lanes = LaneBits{1} << lane;
            const auto words = [&](const Hit<TwinFloats>& hits) {
                return std::bit_cast<std::array<int, 5>>(lane_of<Hit>(hits, lane));
            };
            ASSERT_EQ(words(nearest_hits(search)), words(together));
            ASSERT_EQ(lane_of(together.part, lane), 19);
        }
    }
    EXPECT_GT(beams, 50);
}

TEST(LaneTree, APaneDimsARayOnceThoughItsBeamIsGivenUp) {
    Stage stage;
    stage.add(make_plane({4, 4}), glass(1.5F, 0), at(0, 1, 0));
    for (int splinter = 0; splinter < 300; ++splinter)
        stage.add(make_plane({1e-3F, 1e-3F}), {}, at(0, -1e-2 * splinter, 0));
    Searched searched(stage.scene);
    const Ray<TwinFloats> rays = rays_through([&](int lane) {
        const Vec3f from = searched.center() + Vec3f{lane % 2 == 0 ? 2e-4F : -2e-4F, 1, lane % 4 < 2 ? 4e-4F : -4e-4F};
        return std::pair(from, from - Vec3f{0, 1, 0});
    });
    Search search = searched.search(rays);
    std::array<int, twin_lane_count> panes{};
    search.stops = [&](const Hit<float>&, int lane, bool) { return ++panes[lane] == 0; };
    ASSERT_TRUE(is_narrow(search));
    stopped_lanes(search);
    EXPECT_THAT(panes, testing::Each(1));
}

TEST(LaneTree, ARayThatIsNoNumberMisses) {
    Searched searched(thicket());
    Ray<TwinFloats> rays = rays_through([&](int) { return std::pair(searched.anywhere(), searched.center()); });
    rays.origin.y = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(stopped_lanes(searched.search(rays)), 0);
    EXPECT_TRUE(all(as_mask(nearest_hits(searched.search(rays)).part == none)));
}

TEST(LaneTree, LongTrianglesAreCutUnlessTheyWouldDimARayTwice) {
    const auto copies_of_boards = [](const Material& material) {
        const Searched searched(thicket(material));
        int copies = 0;
        for (std::size_t leaf = 0; leaf < searched.tree().leaves.size(); ++leaf) {
            for (int lane = 0; lane < lane_count; ++lane)
                copies += !std::isnan(searched.tree().leaves[leaf].corners[0][0][lane]) &&
                                  searched.tree().names[leaf][lane].x > 0
                              ? 1
                              : 0;
        }
        return copies;
    };
    EXPECT_GT(copies_of_boards({}), 200);
    EXPECT_EQ(copies_of_boards(glass(1.5F, 0)), 160);
    EXPECT_EQ(copies_of_boards({.base_color = {1, 1, 1, 0.5F}, .alpha_mode = AlphaMode::blend}), 160);
}

}  // namespace
}  // namespace tondo::test
