#include "formats/scenes.hpp"

namespace tondo::test {
namespace {

const std::string archived_obj = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

ReadModel unzipped(const ZipEntries& entries, const std::string& choice = "") {
    return read_model(file_named("a.zip", zip_of(entries)), ModelFormat::zip, {choice});
}

TEST(Archive, AModelFindsItsFilesAnywhereInIt) {
    const ReadModel model = unzipped({{"__MACOSX/._A.OBJ", "?"},
                                      {"chair\\source\\A.OBJ", archived_obj},
                                      {"chair/source/a.mtl", "newmtl m\nmap_Kd D:\\art\\Wood.tga\nmap_Ke lost.png"},
                                      {"chair/images/4k/wood.TGA", tga_of(1, {0xFF010203})}});
    EXPECT_THAT(texels_of(model.scene, first_material(model.scene).base_color_texture), ElementsAre(1, 2, 3, 255));
    EXPECT_THAT(model.missing_files, ElementsAre("lost.png"));
    EXPECT_THAT(model.scene.warnings, ElementsAre(HasSubstr("a.zip/chair/source/A.OBJ: texture \"lost.png\"")));
}

TEST(Archive, AModelPrefersItsOwnTexturesToAnothersOfTheSameName) {
    const ReadModel model = unzipped({{"bed/textures/wood.tga", tga_of(1, {0xFF090909})},
                                      {"chair/source/a.obj", archived_obj},
                                      {"chair/source/a.mtl", "newmtl m\nmap_Kd wood.tga"},
                                      {"chair/textures/wood.tga", tga_of(1, {0xFF010203})}});
    EXPECT_THAT(texels_of(model.scene, first_material(model.scene).base_color_texture), ElementsAre(1, 2, 3, 255));
}

TEST(Archive, TwoModelsOfOneNameAreTwoModels) {
    const std::string stl(triangle_stl);
    EXPECT_THAT(unzipped({{"chair/a.stl", stl}, {"table/a.stl", stl}}).scene.warnings,
                ElementsAre(HasSubstr("such as \"table/a.stl\"")));
}

TEST(Archive, NothingBesideItIsRead) {
    const Scratch scratch;
    scratch.write("a.mtl", "newmtl m\n");
    const ModelFile file(scratch.write("a.zip", zip_of({{"../a.obj", archived_obj}})));
    EXPECT_THAT(read_model(file, ModelFormat::zip).missing_files, ElementsAre("a.mtl"));
}

TEST(Archive, OfSeveralModelsTheRichestOrTheChosenIsDrawn) {
    const GltfFile gltf = GltfFile::with_triangle();
    ZipEntries entries{{"a.stl", std::string(triangle_stl)}, {"a.gltf", gltf.json("a.bin")}, {"a.bin", gltf.buffer()}};
    EXPECT_EQ(unzipped(entries).scene.up, Axis::y);
    EXPECT_THAT(unzipped(entries).scene.warnings, IsEmpty());
    entries.emplace_back("lid.stl", triangle_stl);
    EXPECT_THAT(unzipped(entries).scene.warnings,
                ElementsAre(HasSubstr("--scene chooses another, such as \"lid.stl\"")));
    EXPECT_EQ(unzipped(entries, "lid.stl").scene.nodes.at(0).name, "lid");
}

TEST(Archive, ADamagedOrLyingOneIsRefused) {
    const auto refuses = [](const std::string& content, const std::string& message, const ReadOptions& options = {}) {
        EXPECT_THAT([&] { read_model(file_named("a.zip", content, options), ModelFormat::zip); }, fails_with(message));
    };
    const std::string stl(triangle_stl);
    const std::string whole = zip_of({{"a.stl", stl}});
    for (std::size_t size = 0; size < whole.size(); ++size) refuses(whole.substr(0, size), "a.zip: ");
    refuses(zip_of({{"scene.toml", "[[shapes]]"}}), "the archive holds no glTF");
    refuses(replaced(zip_of({{"a.stl", stl}}, Packing::stored), "vertex 4", "vertex 5"), "\"a.stl\": it is damaged");
    refuses(whole, "--max-decompressed", {.decompressed_bytes = 10});
    const auto claiming = [&](std::uint64_t size) {
        return std::string(whole).replace(whole.find("PK\1\2") + 24, 4, little_endian(size, 4));
    };
    refuses(claiming(4000000000), "claims 3814 MiB");
    refuses(claiming(100000000), "cannot hold the 100000000 that it claims");
    refuses(claiming(stl.size() - 1), "not of the size that it claims");
}

TEST(Formats, AreToldByTheirContent) {
    const std::vector<std::pair<std::string, std::optional<ModelFormat>>> files{
        {GltfFile::with_triangle().glb(), ModelFormat::gltf},
        {"\xEF\xBB\xBF {", ModelFormat::gltf},
        {"# OFF\n\n" + archived_obj, ModelFormat::obj},
        {"ply\n", ModelFormat::ply},
        {"#\nCOFF\n", ModelFormat::off},
        {std::string(triangle_stl), ModelFormat::stl},
        {std::string(84, '\0'), ModelFormat::stl},
        {"; FBX\nFBXHeaderExtension: {", ModelFormat::fbx},
        {"<?xml?><COLLADA>", ModelFormat::dae},
        {package_of(""), ModelFormat::zip},
        {"[[models]]\nfile = 'a.obj'", std::nullopt}};
    for (const auto& [content, format] : files)
        EXPECT_EQ(recognize_format(file_named("-", content)), format) << content;
}

}  // namespace
}  // namespace tondo::test
