// What a service meets that renders whatever it is sent.

#include <simdjson.h>

#include "base/fail.hpp"
#include "cli/command.hpp"
#include "support/imported.hpp"
#include "support/zip.hpp"

namespace tondo {
namespace {

using testing::ElementsAre;
using testing::Not;

const std::string square_vertices = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";
const std::string red_and_blue = "newmtl red\nKd 1 0 0\nKs 0\nnewmtl blue\nKd 0 0 1\nKs 0\n";

class Uploads : public Command {
protected:
    /// The RGBA bytes of a picture that must come without a message.
    std::string pixels(const std::string& name, const std::string& content, const std::string& arguments = "") const {
        scratch.write(name, content);
        const Outcome outcome = run("tondo render " + name +
                                    " --size 32x24 --format rgba -o - --spp 4 --denoise off --env 1,1,1 " + arguments);
        EXPECT_THAT(outcome, succeeds()) << name;
        EXPECT_EQ(outcome.output.size(), frame_bytes);
        return outcome.output;
    }

    static std::array<int, 4> middle(const std::string& rgba) {
        std::array<int, 4> pixel{};
        for (int channel = 0; channel < 4; ++channel)
            pixel[channel] = static_cast<std::uint8_t>(rgba.at(4 * (12 * 32 + 16) + channel));
        return pixel;
    }

    static int difference(const std::string& a, const std::string& b) {
        int largest = 0;
        for (std::size_t at = 0; at < a.size(); ++at) {
            largest =
                std::max(largest, std::abs(static_cast<std::uint8_t>(a[at]) - static_cast<std::uint8_t>(b.at(at))));
        }
        return largest;
    }
};

/// A bent, concave polygon in each format that has text coordinates.
std::map<std::string, std::string> darts(double offset, double scale) {
    const auto each = [&](std::string_view pattern, std::initializer_list<int> order = {0, 1, 2, 3}) {
        constexpr std::array<Vec3d, 4> corners{{{0, 0, 0}, {0.21, 0.1, 0.1}, {0.43, 0, 0}, {0.2, 0.37, 0.1}}};
        std::string text;
        for (const int corner : order) {
            const Vec3d at = corners[corner] * scale + offset;
            text += format_arguments(pattern, std::make_format_args(at.x, at.y, at.z));
        }
        return text;
    };
    const auto facet = [&](std::initializer_list<int> order) {
        return "facet outer loop\n" + each("vertex {} {} {}\n", order) + "endloop endfacet\n";
    };
    return {
        {"a.obj", each("v {} {} {}\n") + "f 1 2 3 4\n"},
        {"a.off", "OFF 4 1 0\n" + each("{} {} {}\n") + "4 0 1 2 3\n"},
        {"a.ply",
         "ply\nformat ascii 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double z\n"
         "element face 1\nproperty list uchar int vertex_indices\nend_header\n" +
             each("{} {} {}\n") + "4 0 1 2 3\n"},
        {"a.stl", "solid\n" + facet({0, 1, 3}) + facet({1, 2, 3}) + "endsolid\n"},
        {"a.dae", test::dae_of(each("{} {} {} "))},
        {"a.fbx", test::fbx_of(each(",{},{},{}").substr(1))},
        {"a.3mf",
         test::package_of("<model><resources><object id='1'><mesh><vertices>" + each("<vertex x='{}' y='{}' z='{}'/>") +
                          "</vertices><triangles><triangle v1='0' v2='1' v3='3'/><triangle v1='1' v2='2' v3='3'/>"
                          "</triangles></mesh></object></resources><build><item objectid='1'/></build></model>")},
    };
}

TEST_F(Uploads, EveryFormatGivesOnePictureFromAFileAPipeOrAZip) {
    const std::string expected = pixels("a.obj", darts(0, 1)["a.obj"], "--sun 1,2,3");
    for (const auto& [name, content] : darts(0, 1)) {
        const std::string arguments = "--sun 1,2,3 --input-up y --color 0.8,0.8,0.8";
        EXPECT_LE(difference(pixels(name, content, arguments), expected), 2) << name;
        EXPECT_LE(difference(pixels("a.ZIP", test::zip_of({{"folder/" + name, content}}), arguments), expected), 2)
            << name;
        EXPECT_LE(difference(pixels("upload", content, arguments), expected), 2) << name;
        EXPECT_THAT(run("cat " + name + " | tondo info -"), FieldsAre(0, HasSubstr("triangles      2\n"), "")) << name;
    }
}

class EveryMode : public Uploads, public testing::WithParamInterface<std::string> {
protected:
    std::string seen(const std::string& name, const std::string& content, const std::string& arguments = "") const {
        return pixels(name, content, "--mode " + GetParam() + ' ' + arguments);
    }
};

TEST_P(EveryMode, SlowAModelLooksTheSameFarAwayAndAtAnyScale) {
    for (const auto& [name, content] : darts(0, 1)) {
        const std::string expected = seen(name, content, "--sun 1,2,3");
        for (const auto& [offset, scale] : {std::pair(1e7, 1.0), {0, 1e6}, {0, 1e-6}}) {
            EXPECT_LE(difference(seen(name, darts(offset, scale)[name], "--sun 1,2,3"), expected), 3)
                << name << ' ' << offset << ' ' << scale;
        }
    }
}

TEST_P(EveryMode, BadNormalsWindingAndDegenerateFacesChangeNothing) {
    const std::string light = "--sun 1,2,3 --eye 0,0,4 --target 0,0,0";
    const std::string expected = seen("a.obj", square_vertices + "f 1 2 3\nf 1 3 4\n", light);
    for (const std::string faces :
         {"f 1 2 3\nf 4 3 1\n", "vn 0 0 1\nf 1//1 2//1 3//1\nf 4//1 3//1 1//1\n",
          "vn 0 0 0\nvn nan 1 0\nf 1//1 2//1 3//1\nf 1//2 3//2 4//2\n", "vn 0 0 1e-20\nf 1//1 2//1 3//1\nf 1 3 4\n",
          "v nan 0 0\nv 0 0 0\nf 1 2 3\nf 1 3 4\nf 1 1 2\nf 1 6 3\nf 1 2 5\n"}) {
        EXPECT_LE(difference(seen("a.obj", square_vertices + faces, light), expected), 6) << faces;
    }
}

TEST_P(EveryMode, FacesBackToBackEachShowTheirOwnColour) {
    scratch.write("a.mtl", red_and_blue);
    const std::map<std::string, std::string> files{
        {"a.obj", "mtllib a.mtl\n" + square_vertices + "g a\nusemtl red\nf 1 2 3 4\ng b\nusemtl blue\nf 4 3 2 1\n"},
        {"a.off", "OFF 4 2 0\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 3 2 1 0 0 0 255\n4 0 1 2 3 255 0 0\n"}};
    for (const auto& [name, content] : files) {
        for (const auto& [azimuth, other] : {std::pair("20", 2), {"200", 0}}) {
            const std::string rgba =
                seen(name, content, std::string("--sun 0,1,0 --tonemap none --azimuth ") + azimuth);
            EXPECT_GT(middle(rgba)[2 - other], 100) << name;
            for (std::size_t at = 0; at < rgba.size(); at += 4) {
                ASSERT_LE(static_cast<std::uint8_t>(rgba[at + other]), static_cast<std::uint8_t>(rgba[at + 1]) + 8)
                    << name;
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Modes, EveryMode,
                         testing::Values("raster", "path", "whitted", "bidirectional", "photon", "radiosity"),
                         [](const auto& test) { return test.param; });

TEST_F(Uploads, AFlatModelOrOnePointIsInTheMiddle) {
    for (const std::string content :
         {"v 0 5 0\nv 1 5 0\nv 1 5 1\nv 0 5 1\nf 1 2 3 4", "v 1e7 2 3", "v 0 0 0", "v 0 0 0\nv 0 1 0\nl 1 2"}) {
        EXPECT_GT(middle(pixels("a.obj", content))[3], 0) << content;
    }
}

TEST_F(Uploads, AnEmptyPictureComesWithItsCause) {
    const auto warns = [&](const std::string& content, const std::string& arguments, const std::string& cause) {
        scratch.write("a.obj", content);
        EXPECT_THAT(run("tondo render a.obj --size 32x24 -o a.png " + arguments), ends_with(0, cause));
        EXPECT_THAT(run("tondo render a.obj --size 32x24 -o b.png --strict " + arguments), ends_with(1, cause));
        EXPECT_FALSE(exists("b.png"));
    };
    const std::string square = square_vertices + "f 1 2 3 4\n";
    scratch.write("clear.mtl", "newmtl m\nd 0");
    warns("# nothing", "", "a.obj: the scene has no mesh to draw");
    warns(square_vertices + "f 1 1 2", "", "a.obj: the picture is empty: every triangle has no area");
    warns("mtllib clear.mtl\nusemtl m\n" + square, "--background '#336699'", "every material is wholly transparent");
    warns(square, "--eye 0,0,5 --target 0,0,9 --background env", "is behind the camera");
    warns(square, "--eye 0,0,5 --target 9,0,0", "is outside the camera's view");
    warns(square, "--distance 1e5 --pass depth --format npy", "is smaller than a pixel");
    warns(square, "--azimuth 90 --elevation 0", "edge-on");
}

TEST_F(Uploads, SceneFilesFindWhatTheyNameAsModelsDo) {
    scratch.write("Parts/Caf\xC3\xA9.OBJ", square_vertices + "vt 0 0\nf 1/1 2/1 3/1 4/1");
    scratch.write("Parts/Sky.tga", test::tga_of(1, {0xFF00FF00}));
    const std::string scene =
        "\xEF\xBB\xBF"
        "background = 'parts\\sky.TGA'\r\n[[models]] \r\n\tfile = 'C:\\art\\parts\\cafe.obj'\r\n";
    EXPECT_THAT(pixels("a.toml", scene).substr(0, 4), ElementsAre(0, '\xFF', 0, '\xFF'));
}

TEST_F(Uploads, TheAssetRootWidensOrClosesWhatAModelMayRead) {
    scratch.write("shared/a.mtl", red_and_blue);
    scratch.write("model/near.mtl", red_and_blue);
    std::filesystem::create_symlink("../shared/a.mtl", scratch / "model/link.mtl");
    const auto rendering = [&](const std::string& library, const std::string& arguments) {
        scratch.write("model/b.obj", "mtllib " + library + "\nusemtl red\n" + square_vertices + "f 1 2 3 4\n");
        return run("tondo render --size 8x8 -o a.png --strict " + arguments);
    };
    EXPECT_THAT(rendering("near.mtl", "model/b.obj"), succeeds());
    EXPECT_THAT(rendering("near.mtl", "model/b.obj --asset-root none"), ends_with(1, "\"near.mtl\" is left out"));
    for (const std::string library : {"../shared/a.mtl", "link.mtl"}) {
        EXPECT_THAT(rendering(library, "model/b.obj"), ends_with(1, "is left out"));
        EXPECT_THAT(rendering(library, "model/b.obj --asset-root shared"), succeeds());
    }
    EXPECT_THAT(rendering("model/near.mtl", "- <model/b.obj"), ends_with(1, "from a pipe"));
    EXPECT_THAT(rendering("near.mtl", "/dev/stdin <model/b.obj"), ends_with(1, "from a pipe"));
    EXPECT_THAT(rendering("near.mtl", "- --asset-root model <model/b.obj"), succeeds());
    EXPECT_THAT(rendering("near.mtl", "model/b.obj --asset-root lost"), ends_with(2, "lost is not a folder"));
}

TEST_F(Uploads, InfoGivesTheFactsAndKeepsNamesInert) {
    scratch.write("a.mtl", "newmtl \"\x1B[2J\xC2\x9B\nKd 1 0 0\nmap_Kd lost.png");
    scratch.write("a.obj",
                  "mtllib a.mtl\nusemtl \"\x1B[2J\xC2\x9B\n" + square_vertices + "vt 0 0\nf 1/1 2/1 3/1 4/1\nl 1 2");
    EXPECT_THAT(run("tondo info a.obj").output,
                AllOf(HasSubstr("lines          1\n"), HasSubstr("bounds size    2, 2, 0\n"),
                      HasSubstr("  0 \"\"?[2J?\": colour 1, 0, 0"), HasSubstr("missing files  1\n  0 lost.png\n")));

    simdjson::dom::parser parser;
    const simdjson::dom::element info = parser.parse(run("tondo info a.obj --json").output);
    EXPECT_EQ(info.at_pointer("/counts/triangles").get_int64().value(), 2);
    EXPECT_EQ(info.at_pointer("/bounds/min/0").get_double().value(), -1);
    EXPECT_EQ(info.at_pointer("/materials/0/name").get_string().value(), "\"\x1B[2J\xC2\x9B");
    EXPECT_EQ(info.at_pointer("/missing_files/0").get_string().value(), "lost.png");

    scratch.write("a.fbx", test::fbx_of("0,0,0,100,0,0,100,200,0,0,200,0"));
    EXPECT_THAT(run("tondo info a.fbx").output, HasSubstr("bounds max     1, 2, 0\n")) << "centimetres become metres";
    EXPECT_THAT(run("tondo info " TONDO_SOURCE_DIR "/examples/assets/tentacle.glb").output,
                HasSubstr("animations     2\n  0 \"wave\": 2 s"));
    EXPECT_THAT(run("tondo info " TONDO_SOURCE_DIR "/examples/cornell.toml").output, HasSubstr("cameras        1\n"));
}

TEST_F(Uploads, EachLimitCanBeSetAndIsNamed) {
    scratch.write("t.tga", test::tga_of(2, {1, 2}));
    scratch.write("a.mtl", "newmtl m\nmap_Kd t.tga");
    scratch.write("a.obj", "mtllib a.mtl\nusemtl m\n" + square_vertices + "vt 0 0\nf 1/1 2/1 3/1 4/1");
    scratch.write("twice.toml", "[[models]]\nfile = 'a.obj'\n[[models]]\nfile = 'a.obj'");
    scratch.write("outer.toml", "[[models]]\nfile = 'twice.toml'");
    scratch.write("a.zip", test::zip_of({{"a.stl", std::string(test::triangle_stl)}}));
    const auto limits = [&](const std::string& input, const std::string& flag, int enough) {
        const std::string command = "tondo render --size 8x8 -o a.png " + input + ' ' + flag + ' ';
        EXPECT_THAT(run(command + std::to_string(enough)), succeeds());
        EXPECT_THAT(run(command + std::to_string(enough - 1)), FieldsAre(Not(0), "", HasSubstr('(' + flag + ')')));
    };
    limits("a.obj", "--max-pixels", 64);
    limits("twice.toml", "--max-triangles", 4);
    limits("a.obj", "--max-texture-size", 2);
    limits("a.obj", "--max-texture-memory", 1);
    limits("a.zip", "--max-decompressed", 1);
    limits("outer.toml", "--max-nesting", 2);
}

TEST_F(Uploads, ATimeoutOrAKillLeavesTheEarlierOutputAndNothingElse) {
    scratch.write("out/a.rgba", "earlier");
    const std::string endless = " render wing.stl --size 64x64 --env 1,1,1 --orbit 1000000 -o out/a.rgba";
    EXPECT_THAT(run("tondo" + endless + " --timeout 0.5"), ends_with(1, "given up after 0.5 s"));
    EXPECT_EQ(run("timeout -s KILL 0.5 '" TONDO_EXECUTABLE "'" + endless).status, 137);
    EXPECT_THAT(run("mkfifo never; tondo render never --timeout 0.1 -o out/a.png"), ends_with(1, "--timeout"));
    EXPECT_EQ(run("ls -A out; cat out/a.rgba").output, "a.rgba\nearlier");
}

TEST_F(Uploads, NoOutputReplacesATextureOrAnotherOutput) {
    ASSERT_THAT(render("-o t.png"), succeeds());
    scratch.write("a.mtl", "newmtl m\nmap_Kd T.PNG");
    scratch.write("a.obj", "mtllib a.mtl\nusemtl m\n" + square_vertices + "vt 0 0\nf 1/1 2/1 3/1 4/1");
    EXPECT_THAT(run("tondo render a.obj -o t.png"), ends_with(2, "it is an input"));
    EXPECT_THAT(run("mkdir 0; ln -s 0 1; tondo render a.obj --orbit 2 -o '{view}/a.png'"), ends_with(2, "two outputs"));
}

}  // namespace
}  // namespace tondo
