// How a glTF file is stored and names other files, and what is said when it is bad.

#include <sys/stat.h>

#include "formats/gltf_file.hpp"

namespace tondo::test {
namespace {

namespace fs = std::filesystem;

class GltfInput : public testing::Test {
protected:
    GltfFile file = GltfFile::with_triangle();
    Scratch scratch;

    std::vector<Vec3f> positions_of(std::string_view content) const {
        return read_gltf(scratch.write("model/model.gltf", content)).meshes.at(0).primitives.at(0).positions;
    }
    std::vector<Vec3f> positions_at(const std::string& uri) const { return positions_of(file.json(uri)); }
};

TEST_F(GltfInput, TheFormIsKnownByContent) {
    EXPECT_EQ(positions_of(file.glb()), triangle_corners);
    EXPECT_EQ(positions_of(file.glb(file.json() + std::string(4 + -file.json().size() % 4, '\0'))), triangle_corners);
    scratch.write("model/a.bin", file.buffer());
    EXPECT_EQ(positions_of("\xEF\xBB\xBF" + file.json("a.bin") + "\r\n"), triangle_corners);
}

TEST_F(GltfInput, JsonIsTakenAsExportersWriteIt) {
    EXPECT_EQ(file.read_with("'count':3", "'count':3.0,'sparse':null,'extras':123456789012345678901234567890")
                  .meshes[0]
                  .primitives[0]
                  .positions,
              triangle_corners);
}

TEST_F(GltfInput, DataUrisAreDecoded) {
    const std::string digits = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    for (const char* tail : {"", "AA==", "AAA", "AA%3D%3D", "\\r\\n"}) {
        EXPECT_EQ(positions_at("data:application/gltf-buffer;base64," + digits + tail), triangle_corners) << tail;
    }
    EXPECT_EQ(positions_at("data:;base64,AA==AAA=" + digits.substr(4)), triangle_corners);
    EXPECT_THAT([&] { positions_at("data:;base64,AA*A"); }, fails_with(R"(buffers[0].uri: "*" is not a base64 digit)"));
}

TEST_F(GltfInput, FileNamesAreFoundAsExportersWriteThem) {
    for (const auto& [name, uri] : std::vector<std::pair<std::string, std::string>>{
             {"model/a b.bin", "a%20b.bin"},
             {"model/c d.bin", "./c d.bin"},
             {"model/100%.bin", "100%.bin"},
             {"model/e%20f.bin", "e%20f.bin"},
             {"model/é.bin", "%C3%A9.bin"},
             {"model/data/g.bin", R"(data\\g.bin)"},
             {"model/Upper/H.BIN", "upper/h.bin"},
             {"textures/i.bin", "../textures/i.bin"},
             {"model/j.bin", R"(C:\\Users\\artist\\j.bin)"},
             {"model/textures/k.bin", "file:///home/artist/k.bin"},
         }) {
        scratch.write(name, file.buffer());
        EXPECT_EQ(positions_at(uri), triangle_corners) << uri;
    }
}

TEST_F(GltfInput, NothingOutsideTheModelsFolderIsRead) {
    const fs::path outside = scratch.write("model-private/secret.bin", file.buffer());
    scratch.write("model/inside.bin", file.buffer());
    fs::create_symlink(outside, scratch / "model/link.bin");
    fs::create_directory_symlink(outside.parent_path(), scratch / "textures");
    ASSERT_EQ(mkfifo((scratch / "model/pipe.bin").c_str(), 0600), 0);
    for (const std::string& uri : std::vector<std::string>{
             "../model-private/secret.bin", "%2E%2E/model-private/secret.bin", outside.string(), "link.bin",
             "../textures/secret.bin", "pipe.bin", "inside.bin%00.png", "missing.bin", "."}) {
        EXPECT_THAT([&] { positions_at(uri); }, fails_with("buffers[0].uri: no file")) << uri;
    }
    EXPECT_THAT([&] { positions_at("https://host.invalid/a.bin"); },
                fails_with("https://host.invalid/a.bin\" is not a local file"));
}

TEST_F(GltfInput, AModelWhoseFilesAreAllLinksIntoAStoreIsRead) {
    fs::create_directory(scratch / "model");
    fs::create_symlink(scratch.write("store/1", file.json("a.bin")), scratch / "model/a.gltf");
    fs::create_symlink(scratch.write("store/2", file.buffer()), scratch / "model/a.bin");
    EXPECT_EQ(read_gltf(scratch / "model/a.gltf").meshes[0].primitives[0].positions, triangle_corners);
}

TEST_F(GltfInput, OtherAndBrokenFilesAreRefused) {
    const auto refuses = [&](const std::string& content, const std::string& message) {
        EXPECT_THAT([&] { positions_of(content); }, fails_with("model.gltf: " + message));
    };
    refuses("", "the file is empty");
    refuses("<html>", "not glTF");
    refuses(replaced(file.json(), "2.0", "1.0"), "this is glTF 1.0");
    refuses(replaced(file.glb(), "glTF\x02", "glTF\x01"), "this is binary glTF 1");
    refuses(file.glb().substr(0, 100), "the header gives a length of");
    refuses("{\n\"a\": 1,\n\"b\": nope\n}", "line 3: not valid JSON");
    refuses(file.json(), "bufferViews[0].buffer: buffers[0] has no data");
    scratch.write("model/cut.bin", "1234");
    refuses(file.json("cut.bin"), R"(buffers[0].byteLength: is 36, but "cut.bin" has 4 bytes)");
}

struct Fault {
    std::string from, to, message;
};

void expect_refusals(const GltfFile& file, const std::vector<Fault>& faults) {
    for (const Fault& fault : faults) {
        EXPECT_THAT([&] { file.read_with(fault.from, fault.to); }, fails_with(fault.message)) << fault.to;
    }
}

TEST(GltfFaults, AFaultIsNamedByItsPath) {
    GltfFile file = GltfFile::with_triangle();
    file.add_accessor<std::uint16_t>({0, 1, 3}, 5123, "SCALAR");
    file.add_accessor<Vec3f>({{0, 0, 1}}, 5126, "VEC3");
    expect_refusals(
        file,
        {
            {"'count':3", "'count':4", "accessors[0]: its 4 elements end at byte 48, but bufferViews[0] has 36"},
            {"'count':3", "'count':-1", "accessors[0].count: must be a whole number"},
            {"'count':3", "'count':'3'", "accessors[0].count: must be a number"},
            {"'count':3", "'count':18446744073709551615", "accessors[0].count: 18446744073709551616 is too large"},
            {"'count':3,", "", "accessors[0].count: is missing"},
            {"'count':3", "'count':3,'byteOffset':4", "accessors[0]: its 3 elements end at byte 40"},
            {"5126", "5124", "accessors[0].componentType: 5124 is not"},
            {"'VEC3'", "'VEC2'", "meshes[0].primitives[0].attributes.POSITION: needs elements of 3 components"},
            {"'VEC3'", "'VEC9'", R"(accessors[0].type: "VEC9" is not one of SCALAR, VEC2)"},
            {"'VEC3'",
             "'VEC3','sparse':{'count':3,'indices':{'bufferView':1,'componentType':5123},'values':{'bufferView':0}}",
             "accessors[0].sparse.indices: holds 3"},
            {"'byteOffset':0", "'byteOffset':40", "bufferViews[0]: ends at byte 76, but buffers[0] has 56"},
            {"'byteOffset':0", "'byteStride':8", "accessors[0]: its elements take 12 bytes"},
            {"'POSITION':0", "'POSITION':3", "POSITION: there is no accessors[3]; the file has 3"},
            {"'POSITION':0", "'POSITION':0,'NORMAL':2", "NORMAL: has 1 elements, but there are 3 vertices"},
            {"'attributes'", "'indices':1,'attributes'",
             "meshes[0].primitives[0]: it has the index 3, but only 3 vertices"},
            {"'attributes'", "'mode':1,'attributes'", "3 indices, which is not a multiple of 2"},
            {"'attributes'", "'mode':7,'attributes'", "mode: must be from 0 to 6"},
            {"'attributes'", "'material':0,'attributes'", "material: there is no materials[0]"},
            {"'mesh':0", "'scale':[1,1]", "nodes[0].scale: must have 3 numbers, not 2"},
            {"'mesh':0", "'children':[1]},{'children':[0]", "a cycle"},
            {"'mesh':0", "'children':[2]},{'children':[2]},{",
             "nodes[1].children[0]: nodes[2] is already a child of nodes[0]"},
        });
}

TEST(GltfFaults, BadCompressionIsRefused) {
    expect_refusals(meshopt_triangle("EXT_meshopt_compression"),
                    {
                        {"'byteStride':12", "'byteStride':10", "do not suit its mode and filter"},
                        {"'EXPONENTIAL'", "'QUATERNION'", "do not suit its mode and filter"},
                        {"'byteOffset':0", "'byteOffset':1", "the compressed data is corrupt"},
                        {"'count':3,'byteStride'", "'count':1e12,'byteStride'", "may decode to"},
                    });
    expect_refusals(draco_square(),
                    {
                        {"'COLOR_0':1,'POSITION':0", "'POSITION':5", "the Draco data has no attribute 5"},
                        {"'VEC3'", "'VEC4'", "accessors[0].type: VEC4 is not the type of the compressed data"},
                        {"'byteOffset':0,'byteLength':", "'byteLength':20,'was':", "the Draco data is corrupt"},
                    });
}

TEST(GltfFaults, ATinyFileCannotClaimMuchMemory) {
    expect_refusals(GltfFile::with_triangle(),
                    {
                        {"'bufferView':0,'count':3", "'count':240000000", "may decode to 256 MiB"},
                        {"'bufferView':0,'count':3", "'count':4000000000", "above the limit"},
                    });
    GltfFile file = GltfFile::with_triangle();
    file.add("accessors", "'count':100000000,'componentType':5126,'type':'VEC3'");
    file.add("nodes", "'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}");
    EXPECT_THAT([&] { file.read(); }, fails_with("may decode to"));
}

}  // namespace
}  // namespace tondo::test
