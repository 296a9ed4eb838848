// A damaged file is either refused with an `Error`, or gives a scene that can be posed. The sanitizers do the rest.

#include <functional>
#include <random>

#include "formats/gltf_file.hpp"
#include "scene/pose.hpp"

namespace tondo::test {
namespace {

/// Keeps the length, so that binary files get past their headers.
std::string mutated(std::string content, std::mt19937& random) {
    const std::size_t at = random() % content.size();
    const std::size_t digit = content.find_first_of("0123456789", at);
    if (digit != std::string::npos && random() % 2 == 0) {
        content[digit] = "0123456789-e"[random() % 12];
    } else {
        content[at] = static_cast<char>(random());
    }
    return content;
}

void expect_survival(const std::string& content, const std::function<Scene(const std::filesystem::path&)>& read) {
    constexpr int trials = 400;
    const Scratch scratch;
    ASSERT_NO_THROW(read(scratch.write("model", content)));
    std::mt19937 random(7);
    int refused = 0;
    for (int trial = 0; trial < trials; ++trial) {
        try {
            const Scene scene = read(scratch.write("model", mutated(content, random)));
            posed_bounds(scene, pose_scene(scene, 0.5));
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), testing::StartsWith((scratch / "model").string()));
            ++refused;
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, trials);
}

GltfFile animated_triangle() {
    GltfFile file = GltfFile::with_triangle(
        "'attributes':{'POSITION':0,'JOINTS_0':2,'WEIGHTS_0':2},'indices':1,'mode':5,'targets':[{'POSITION':3}]");
    file.add_accessor<std::uint8_t>({0, 1, 2}, 5121, "SCALAR");
    file.add_accessor(std::vector<Vec4<std::uint8_t>>(3, {1, 0, 0, 0}), 5121, "VEC4");
    file.add("accessors",
             "'count':3,'componentType':5126,'type':'VEC3','sparse':{'count':2,"
             "'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':0}}");
    file.add("nodes", "'mesh':0,'skin':0,'children':[0],'weights':[1]");
    file.add("skins", "'joints':[0,1]");
    file.add("animations",
             "'samplers':[{'input':1,'output':0}],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]");
    return file;
}

TEST(Mutation, Gltf) {
    for (const GltfFile& file : {animated_triangle(), draco_square(), meshopt_triangle("EXT_meshopt_compression")}) {
        expect_survival(file.glb(), [](const std::filesystem::path& path) { return read_gltf(path); });
    }
}

TEST(Mutation, Ply) {
    const std::string elements =
        " 1.0\nelement vertex 4\nproperty uchar x\nproperty uchar y\nelement face 1\n"
        "property list uchar uchar vertex_indices\nproperty uchar r\nproperty uchar g\nproperty uchar b\nend_header\n";
    expect_survival("ply\nformat ascii" + elements + "0 0\n2 1\n4 0\n2 4\n4 0 1 2 3 9 9 9\n", read_ply);
    expect_survival("ply\nformat binary_big_endian" + elements +
                        bytes_of<std::uint8_t>({0, 0, 2, 1, 4, 0, 2, 4, 4, 0, 1, 2, 3, 9, 9, 9}),
                    read_ply);
}

TEST(Mutation, Stl) {
    expect_survival(
        "solid\nfacet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet\nendsolid",
        read_stl);
    expect_survival(std::string(80, ' ') + bytes_of<std::uint32_t>({1}) + std::string(50, '1'), read_stl);
}

}  // namespace
}  // namespace tondo::test
