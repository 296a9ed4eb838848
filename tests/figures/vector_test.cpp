#include <random>
#include <sstream>

#include "support/models.hpp"
#include "support/scratch.hpp"
#include "support/stage.hpp"
#include "tondo/render_job.hpp"
#include "vector/svg.hpp"

namespace tondo::test {
namespace {

struct SvgPath {
    std::string fill, stroke;
    double opacity;
    std::vector<Outline> parts;
};

std::vector<SvgPath> paths_in(const std::string& svg) {
    std::vector<SvgPath> paths;
    std::istringstream lines(svg);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("<path")) continue;
        const auto attribute = [&](const std::string& name, const std::string& fallback = "") {
            const std::size_t start = line.find(" " + name + "=\"") + name.size() + 3;
            return start == name.size() + 2 ? fallback : line.substr(start, line.find('"', start) - start);
        };
        SvgPath& path =
            paths.emplace_back(attribute("fill"), attribute("stroke"), std::stod(attribute("fill-opacity", "1")));
        std::istringstream data(attribute("d"));
        for (char command = 0; data.get(command);) {
            if (command == 'M') path.parts.emplace_back();
            if (Vec2d at{}; command != 'Z' && data >> at.x >> command >> at.y) path.parts.back().push_back(at);
        }
    }
    return paths;
}

/// At the centres of the pixels, over black.
Image<float> paint_svg(const std::string& svg, Size size) {
    Image<float> picture(size, 3);
    std::ranges::fill(picture.values, 0);
    for (const auto& [fill, stroke, opacity, parts] : paths_in(svg)) {
        for (const Outline& part : fill.starts_with('#') ? parts : std::vector<Outline>()) {
            for_each_span(part, 1, {-0.5001, -0.5001}, 0, {0, size.height}, [&](int y, double left, double right) {
                for (int x = std::max(0, static_cast<int>(std::ceil(left))); x <= right && x < size.width; ++x) {
                    for (int channel = 0; channel < 3; ++channel) {
                        const double level = std::stoi(fill.substr(1 + 2 * channel, 2), nullptr, 16);
                        picture.at(x, y)[channel] =
                            static_cast<float>(mix<double>(picture.at(x, y)[channel], level, opacity));
                    }
                }
            });
        }
    }
    return picture;
}

struct Figure : Stage {
    Camera camera = Camera::look_at({0, 0, 6}, {});

    Figure() {
        options = {
            .size = {120, 90}, .env = Color{{1, 1, 1}}, .mode = Mode::vector, .aa = 1, .tonemap = ToneCurve::none};
    }

    /// The pixels where the figure is not the rasteriser's picture.
    int differences(float tolerance = 1) const {
        const Frame frame = render(camera);
        const Image<float> picture = paint_svg(frame.svg, options.size);
        int count = 0;
        for (std::size_t pixel = 0; pixel < options.size.area(); ++pixel) {
            const std::uint8_t* const expected = &frame.color.values[4 * pixel];
            const auto differs = [&](int channel) {
                return std::abs(picture.values[3 * pixel + channel] - to_float(expected[channel] * expected[3]) / 255) >
                       tolerance;
            };
            count += differs(0) || differs(1) || differs(2) ? 1 : 0;
        }
        EXPECT_GT(mean_of(frame.color, 3), 1);
        return count;
    }

    std::vector<Outline> parts_where(bool (*passes)(const SvgPath&)) const {
        std::vector<Outline> parts;
        for (const SvgPath& path : paths_in(render(camera).svg)) {
            if (passes(path)) parts.insert(parts.end(), path.parts.begin(), path.parts.end());
        }
        return parts;
    }
    std::size_t polygon_count() const {
        return parts_where([](const SvgPath& path) { return path.fill.starts_with('#'); }).size();
    }
};

double total_length(const std::vector<Outline>& lines) {
    double total = 0;
    for (const Outline& line : lines) {
        for (std::size_t end = 1; end < line.size(); ++end)
            total += std::hypot(line[end].x - line[end - 1].x, line[end].y - line[end - 1].y);
    }
    return total;
}

bool is_outline(const SvgPath& path) { return path.fill == "none"; }
bool is_seam(const SvgPath& path) { return path.fill.empty(); }

TEST(VectorMode, ThreeBarsInACycleNeedNewellsSplitting) {
    Figure figure;
    for (int bar = 0; bar < 3; ++bar) {
        Vec3f color{};
        color[bar] = 1;
        figure.add(make_box({4, 0.5, 0.1}), unlit({color.x, color.y, color.z, 1}),
                   Transform::rotation({0, 0, 1}, 120 * bar + 5) * Transform::translation({0, -0.7, 0}) *
                       Transform::rotation({0, 1, 0}, 12));
    }
    EXPECT_LE(figure.differences(), 4);
    figure.options.sort = PolygonOrder::painter;
    EXPECT_GT(figure.differences(), 20);
}

TEST(VectorMode, TwoBoxesPierceEachOtherInAnyProjection) {
    Figure figure;
    figure.add(make_box({2, 2, 2}), unlit({1, 0, 0, 1}), Transform::rotation({1, 1.2, 0.1}, 35));
    figure.add(make_box({4, 1, 1}), unlit({0, 1, 0, 1}), Transform::rotation({0.3, 1, 1}, 40) * Transform::scaling(-1));
    for (const Projection& projection :
         {Projection(), Projection(Orthographic{4}), Projection(Intrinsics{100, 130, 40, 50})}) {
        figure.camera.projection = projection;
        EXPECT_LE(figure.differences(), 4);
    }
    figure.camera = Camera::look_at({0.1, 0.2, 0.3}, {1, 0.3, -1}, Perspective{120});
    EXPECT_LE(figure.differences(), 4);
}

TEST(VectorMode, AHeapOfCrossingTrianglesIsOrderedAlikeOnAnyNumberOfThreads) {
    Figure figure;
    std::mt19937 random(3);
    std::uniform_real_distribution<float> any(-1, 1);
    for (int triangle = 0; triangle < 60; ++triangle) {
        Primitive shape{.indices = {0, 1, 2}};
        for (int corner = 0; corner < 3; ++corner)
            shape.positions.push_back(Vec3f{any(random), any(random), any(random)} * 2.F);
        figure.add(shape, unlit({abs(any(random)), abs(any(random)), abs(any(random)), 1}));
    }
    EXPECT_LE(figure.differences(), 20);
    figure.options.threads = 1;
    const std::string alone = figure.render(figure.camera).svg;
    figure.options.threads = 2;
    EXPECT_TRUE(figure.render(figure.camera).svg == alone);
}

TEST(VectorMode, HiddenFacesAreDroppedAndHiddenLinesToo) {
    Figure figure;
    figure.add(make_box({2, 2, 2}), unlit({1, 0, 0, 1}));
    figure.add(make_sphere(0.5, 12), unlit({0, 1, 0, 1}), Transform::translation({-3, -3, -3}));
    figure.camera = Camera::look_at({5, 5, 5}, {}, Orthographic{4.5});
    figure.options.outline = 1;
    EXPECT_EQ(figure.polygon_count(), 6);
    // Nine edges, each foreshortened alike, at 20 pixels to a unit.
    EXPECT_NEAR(total_length(figure.parts_where(is_outline)), 9 * 40 * std::sqrt(2.0 / 3), 0.2);
}

TEST(VectorMode, ALineEndsWhereAFaceCoversItAndShowsWhereTwoMeet) {
    Figure figure;
    figure.camera.projection = Orthographic{4.5};
    figure.options.outline = 1;
    figure.add(make_plane({2, 2}), unlit({1, 0, 0, 1}), upright(0));
    Node& front = figure.add(make_plane({1, 1}), unlit({0, 1, 0, 1}), Transform::translation({1, 0, 0}) * upright(1));
    EXPECT_NEAR(total_length(figure.parts_where(is_outline)), 20 * (7 + 4), 0.2);
    front.matrix = Transform::rotation({0, 1, 0}, 60) * upright(0);
    EXPECT_NEAR(total_length(figure.parts_where(is_outline)), 20 * (8 + 2.5), 0.2);
}

TEST(VectorMode, OnlyAnEdgeThatALaterFillMeetsIsStroked) {
    Figure figure;
    figure.camera.projection = Orthographic{4.5};
    figure.add({.indices = {0, 1, 2}, .positions = {{0, -1, 0}, {0, 1, 0}, {-2, 0, 0}}}, unlit({1, 0, 0, 1}));
    figure.add({.indices = {0, 1, 2}, .positions = {{0, -1, 0}, {0, 1, 0}, {2, 0, 0}}}, unlit({0, 1, 0, 1}));
    const std::vector<Outline> seams = figure.parts_where(is_seam);
    EXPECT_NEAR(total_length(seams), 39, 2);
    for (const Outline& seam : seams) EXPECT_THAT(seam, testing::Each(testing::Field(&Vec2d::x, 60)));
}

TEST(VectorMode, TexturesMasksBlendsLinesAndPointsAreDrawn) {
    Figure figure;
    Material flag = unlit({1, 1, 1, 1}, AlphaMode::mask);
    flag.base_color_texture =
        figure.texture({3, 1}, {255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 255, 255}, {.magnify = Filter::nearest});
    figure.add(make_plane({3, 2}), flag, upright(0));
    figure.add(make_plane({0.5, 3}), unlit({0, 1, 0, 1}), upright(-1));
    figure.add({.topology = Topology::lines, .indices = {0, 1}, .positions = {{-2, -1.5, 1}, {2, -0.3, -2}}},
               unlit({1, 1, 0, 1}));
    figure.add({.topology = Topology::points, .indices = {0}, .positions = {{-2.3, 1, 0}}}, unlit({1, 1, 1, 1}));
    figure.add(make_plane({0.6, 0.6}), unlit({1, 1, 1, 0.4}, AlphaMode::blend),
               Transform::translation({2.3, 1.3, 0}) * upright(0));
    figure.options.line_width = 3;
    figure.options.point_size = 7;
    EXPECT_LE(figure.differences(), 25);
    EXPECT_LT(figure.polygon_count(), 60);
}

TEST(VectorMode, ItIsLitAsTheRasteriserLightsIt) {
    Figure figure;
    figure.options.sun = Vec3d{1, 1, 2};
    figure.options.env = Color{{0.2, 0.2, 0.2}};
    figure.add(make_sphere(1.5, 48), {.base_color = {0.3, 0.5, 0.2, 1}, .roughness = 1});
    EXPECT_LE(figure.differences(16), 40);
}

TEST(VectorMode, NamesStayText) {
    EXPECT_EQ(xml_text("a<b>&\"'é❤"), "a&lt;b&gt;&amp;&quot;&apos;é❤");
    for (const char* const forbidden : {"\x1B", "\x9B", "\xC2\x9B", "\xEF\xBF\xBF"})
        EXPECT_EQ(xml_text(forbidden), "\xEF\xBF\xBD");
    EXPECT_EQ(xml_text("caf\xE9 \xC0\xBC"), "café À¼");
    EXPECT_EQ(xml_text("❤❤❤", 2), "❤❤");
    Figure figure;
    figure.add(make_box({1, 1, 1})).name = "</title><script>";
    EXPECT_THAT(figure.render(figure.camera).svg, testing::HasSubstr("<title>&lt;/title&gt;&lt;script&gt;</title>"));
}

TEST(VectorMode, AnSvgOutputChoosesItAndOtherOutputsAreRefused) {
    const Scratch scratch;
    const auto job = [&](const std::string& name, std::vector<Setting> settings) {
        settings.insert(settings.end(), {{"output", scratch / name}, {"size", "16x12"}, {"env", "1,1,1"}});
        return [&scratch, settings] { RenderJob({scratch.write("wing.stl", triangle_stl)}, settings).run({}); };
    };
    job("a.svg", {{"background", "#123456"}})();
    const std::string svg(as_text(read_file(scratch / "a.svg").bytes));
    EXPECT_THAT(svg, testing::HasSubstr(R"(<rect width="16" height="12" fill="#123456"/>)"));
    EXPECT_THAT(paths_in(svg), testing::Not(testing::IsEmpty()));
    EXPECT_THAT(job("a.png", {{"mode", "vector"}}), fails_with<UsageError>("writes svg"));
    EXPECT_THAT(job("b.svg", {{"mode", "path"}}), fails_with<UsageError>("--mode vector"));
    EXPECT_THAT(job("b.svg", {{"bloom", "1"}}), fails_with<UsageError>("--bloom"));
}

}  // namespace
}  // namespace tondo::test
