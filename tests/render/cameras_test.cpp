#include "render/cameras.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "math/angles.hpp"
#include "render/views.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace tondo {
namespace {

using test::fails_with;
using test::is_near;
using Points = std::vector<Vec3d>;

std::vector<Camera> cameras_for(const Points& points, const Options& options, const Scene& scene = {}) {
    Extent extent;
    for (const Vec3d& point : points) extent.bounds.add(point);
    extent.reach = [&](const Vec3d& direction) {
        double most = -Bounds::infinity;
        for (const Vec3d& point : points) most = std::max(most, dot(direction, point - extent.bounds.center()));
        return most;
    };
    return choose_cameras(scene, Moments(scene), extent, options);
}

/// Where the points land, with the picture from -1 to 1 in x and y, and their depth in z.
Bounds in_picture(const Points& points, const Camera& camera, Size size) {
    const Transform& frame = camera.world_from_camera;
    Bounds bounds;
    for (const Vec3d& point : points) {
        const Vec3d offset = point - frame.origin;
        Vec3d seen{dot(offset, frame.x), dot(offset, frame.y), -dot(offset, frame.z)};
        if (const auto* const pinhole = std::get_if<Intrinsics>(&camera.projection)) {
            seen.x = (pinhole->fx * seen.x / seen.z + pinhole->cx + 0.5) / size.width * 2 - 1;
            seen.y = 1 - (-pinhole->fy * seen.y / seen.z + pinhole->cy + 0.5) / size.height * 2;
        } else {
            const auto* const lens = std::get_if<Perspective>(&camera.projection);
            const double half = lens != nullptr ? seen.z * std::tan(to_radians(lens->fov) / 2)
                                                : std::get<Orthographic>(camera.projection).height / 2;
            seen.x /= half * size.width / size.height;
            seen.y /= half;
        }
        bounds.add(seen);
    }
    return bounds;
}

double farthest_out(const Bounds& seen) { return std::max({-seen.low.x, -seen.low.y, seen.high.x, seen.high.y}); }

Points cloud(const Vec3d& size = {3, 1, 2}, const Vec3d& corner = {5, -2, 1}) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> unit;
    Points points(12);
    for (Vec3d& point : points) point = corner + size * Vec3d{unit(random), unit(random), unit(random)};
    return points;
}

TEST(Framing, FillsThePictureAndCentresAnyShapeAtAnyScale) {
    const std::vector<Options> choices{
        {},
        {.size = {300, 900}, .fov = 70, .azimuth = -110, .elevation = -35, .fill = 0.6},
        {.size = {640, 480}, .intrinsics = Intrinsics{500, 450, 100, 300}},
        {.world_up = Axis::z, .elevation = 90},
    };
    const std::vector<Points> shapes{cloud(), cloud({3, 0, 2}), cloud({1e-9, 2e-9, 1e-9}, {}),
                                     cloud({1e12, 1e12, 1e12}), cloud({1, 1, 1}, {1e7, 0, -1e7})};
    for (const Options& options : choices) {
        for (const Points& points : shapes) {
            const Bounds seen = in_picture(points, cameras_for(points, options).at(0), options.size);
            EXPECT_NEAR(farthest_out(seen), options.fill, 1e-6);
            EXPECT_NEAR(seen.center().x, 0, 1e-3);
            EXPECT_NEAR(seen.center().y, 0, 1e-3);
            EXPECT_GT(seen.low.z, 0);
        }
    }
}

TEST(Framing, KeepsPointsAndLinesOfSightInFrontOfTheEye) {
    const Options head_on{.azimuth = 0, .elevation = 0};
    for (const Points& points : {Points{{3, 4, 5}}, Points{{0, 0, -1}, {0, 0, 1}}}) {
        const Bounds seen = in_picture(points, cameras_for(points, head_on).at(0), head_on.size);
        EXPECT_GT(seen.low.z, 0.01);
        EXPECT_LT(farthest_out(seen), 1e-3);
    }
    EXPECT_TRUE(std::isfinite(length(cameras_for({}, {}).at(0).world_from_camera.origin)));
}

TEST(Framing, CentresAnOrthographicView) {
    const Options options{.ortho = 10};
    const Bounds seen = in_picture(cloud(), cameras_for(cloud(), options).at(0), options.size);
    EXPECT_THAT((Vec3d{seen.center().x, seen.center().y, 0}), is_near({}));
    EXPECT_GT(seen.low.z, 0);
}

TEST(Framing, LooksAtATargetFromAsNearAsAllFits) {
    const Options options{.target = Vec3d{5, 0, 0}};
    const Camera camera = cameras_for(cloud(), options).at(0);
    EXPECT_NEAR(farthest_out(in_picture({*options.target}, camera, options.size)), 0, 1e-9);
    EXPECT_NEAR(farthest_out(in_picture(cloud(), camera, options.size)), options.fill, 1e-9);
}

TEST(Framing, MeasuresAnglesFromTheFrontOfEitherWorld) {
    const auto eye = [](Axis up, double azimuth, double elevation) {
        const Options options{.world_up = up, .azimuth = azimuth, .elevation = elevation, .distance = 2};
        return cameras_for({{-1, -1, -1}, {1, 1, 1}}, options).at(0).world_from_camera.origin;
    };
    EXPECT_THAT(eye(Axis::y, 0, 0), is_near({0, 0, 2}));
    EXPECT_THAT(eye(Axis::y, 90, 30), is_near({std::sqrt(3), 1, 0}));
    EXPECT_THAT(eye(Axis::z, 0, 0), is_near({0, -2, 0}));
    EXPECT_THAT(eye(Axis::z, 90, 30), is_near({std::sqrt(3), 0, 1}));
}

TEST(Framing, AimsAnEyeAtTheMiddleEvenFromThere) {
    const Points corners{{0, 0, 0}, {2, 2, 2}};
    EXPECT_THAT(cameras_for(corners, {.eye = Vec3d{9, 1, 1}}).at(0).world_from_camera.z, is_near({1, 0, 0}));
    EXPECT_THAT(cameras_for(corners, {.eye = Vec3d{1, 1, 1}}).at(0).world_from_camera.z, is_near({0, 0, 1}));
}

TEST(Orbit, HasOneDistanceThatJustFitsEveryView) {
    for (const int count : {5, 1000}) {
        const Options options{.target = Vec3d{6, -1, 2}, .orbit = count};
        const std::vector<Camera> ring = cameras_for(cloud(), options);
        ASSERT_EQ(std::ssize(ring), count);
        const auto distance = [&](const Camera& view) {
            return length(view.world_from_camera.origin - *options.target);
        };
        double fullest = 0;
        for (const Camera& camera : ring) {
            EXPECT_NEAR(distance(camera), distance(ring.front()), 1e-9);
            fullest = std::max(fullest, farthest_out(in_picture(cloud(), camera, options.size)));
        }
        EXPECT_LE(fullest, options.fill + 1e-9);
        EXPECT_GT(fullest, options.fill - 0.005);
    }
}

TEST(Orbit, StartsFromAnEye) {
    const std::vector<Camera> ring = cameras_for(cloud(), {.eye = Vec3d{0, 1, 3}, .target = Vec3d{}, .orbit = 4});
    EXPECT_THAT(ring.at(1).world_from_camera.origin, is_near({3, 1, 0}));
}

TEST(FileCameras, AreChosenByNameOrIndexAndOnlyWhenAsked) {
    const Scene scene{.nodes = {{.name = "side", .translation = {1, 0, 0}, .camera = 1}, {.camera = 0}},
                      .cameras = {{"main", Perspective{10}}, {"", Orthographic{3}}}};
    const auto chosen = [&](const Options& options) { return cameras_for(cloud(), options, scene); };
    EXPECT_EQ(chosen({.camera = "main"}).at(0).projection, Projection(Perspective{10}));
    EXPECT_EQ(chosen({.camera = "side"}).at(0), (Camera{Transform::translation({1, 0, 0}), Orthographic{3}}));
    EXPECT_EQ(chosen({.camera = "1"}), chosen({.camera = "side"}));
    EXPECT_EQ(chosen({.camera = "all"}).size(), 2U);
    EXPECT_EQ(chosen({.fov = 25, .camera = "side"}).at(0).projection, Projection(Perspective{25}));
    EXPECT_EQ(chosen({}), cameras_for(cloud(), {}));
    EXPECT_THAT([&] { chosen({.camera = "mian"}); }, fails_with("did you mean 'main'?"));
    EXPECT_THAT([&] { chosen({.camera = "2"}); }, fails_with("0 to 1"));
    EXPECT_THAT([&] { cameras_for(cloud(), {.camera = "all"}); }, fails_with("no camera"));
}

Views views_of(std::string_view text, Options options = {}, ViewSize size = ViewSize::from_options) {
    const test::Scratch scratch;
    options.views = scratch.write("views.json", text);
    return read_views(options, size);
}

TEST(ViewsFile, ListsEyesAndTargets) {
    const Views views = views_of(
        "\xEF\xBB\xBF[{\"eye\": [0, -5, 0], \"target\": [0, 0, 0], \"fov\": 25, \"name\": \"front\"},\r\n"
        "{\"eye\": [1, 2, 3], \"target\": [0, 1, 0], \"up\": [1, 0, 0]}]\r\n",
        {.world_up = Axis::z});
    EXPECT_THAT(views.cameras, testing::ElementsAre(Camera::look_at({0, -5, 0}, {}, Perspective{25}, {0, 0, 1}),
                                                    Camera::look_at({1, 2, 3}, {0, 1, 0}, Perspective{40}, {1, 0, 0})));
}

constexpr std::string_view pose = R"("transform_matrix": [[0, 0, 1, 4], [1, 0, 0, 5], [0, 1, 0, 6], [0, 0, 0, 1]])";

TEST(ViewsFile, TakesNerfsAngleAsHorizontal) {
    const std::string text = R"({"frames": [{)" + std::string(pose) + R"(}], "camera_angle_x": 1.5707963267948966})";
    const Camera camera = views_of(text, {.size = {200, 100}}).cameras.at(0);
    EXPECT_EQ(camera.world_from_camera, (Transform{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {4, 5, 6}}));
    EXPECT_THAT(std::get<Intrinsics>(camera.projection),
                testing::FieldsAre(testing::DoubleEq(100), testing::DoubleEq(100), 99.5, 49.5));
}

TEST(ViewsFile, ScalesEachFramesIntrinsicsToThePicture) {
    const std::string text = R"({"w": 400, "h": 200.0, "fl_x": 300, "fl_y": 320, "cx": 210, "cy": 90, "frames": [{)" +
                             std::string(pose) + R"(}, {"fl_x": 500, "cx": 200, )" + std::string(pose) + "}]}";
    const Views own = views_of(text, {}, ViewSize::from_file);
    EXPECT_EQ(own.size, (Size{400, 200}));
    EXPECT_EQ(own.cameras.at(0).projection, Projection(Intrinsics{300, 320, 209.5, 89.5}));
    const Views half = views_of(text, {.size = {200, 100}});
    EXPECT_EQ(half.cameras.at(1).projection, Projection(Intrinsics{250, 250, 99.5, 44.5}));
}

TEST(ViewsFile, NamesThePlaceOfAMistake) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"", "not valid JSON"},
        {"\xFE\xFF\xFF", "not valid JSON"},
        {"[]", "views.json: it holds no view"},
        {R"([{"eye": [0, 0, 1]}])", "[0].target: is missing"},
        {R"([{"eye": [0, 0], "target": [0, 0, 0]}])", "[0].eye: must have 3 numbers"},
        {R"([{"eye": [0, 0, 0], "target": [0, 0, 0]}])", "same point"},
        {R"([{"eye": [0, 0, 1], "target": [0, 0, 0], "fov": 0}])", "[0].fov: 0 is out of range"},
        {R"([{"eye": [0, 0, 1], "target": [0, 0, 0], "fvo": 9}])", "did you mean 'fov'?"},
        {R"({"frames": [{)" + std::string(pose) + "}]}", "camera_angle_x or fl_x"},
        {R"({"camera_model": "OPENCV_FISHEYE", "frames": [{)" + std::string(pose) + "}]}", "not a pinhole"},
    };
    for (const auto& [text, message] : mistakes) EXPECT_THAT([&] { views_of(text); }, fails_with(message));
}

}  // namespace
}  // namespace tondo
