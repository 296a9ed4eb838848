#include "base/fail.hpp"
#include "formats/any_format.hpp"
#include "formats/scenes.hpp"

namespace tondo::test {
namespace {

/// A triangle, as object 1.
std::string triangle_object(const std::string& attributes = "", const std::string& paint = "") {
    return "<object id='1' " + attributes + "><mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/>" +
           "<vertex z = \"0\" y='1' x='0' ></vertex></vertices><triangles><triangle v1='0' v2='1' v3='2' " + paint +
           "/></triangles></mesh></object>";
}

std::string model_xml(const std::string& resources, const std::string& items = "<item objectid='1'/>") {
    return "<?xml version='1.0'?>\n<!-- <a> -->\n<model unit='inch'><resources>" + resources + "</resources><build>" +
           items + "</build></model>";
}

Scene package_scene(const std::string& model, const ZipEntries& parts = {}) {
    return read_3mf(file_named("a.3mf", package_of(model, parts)));
}

std::string components(int id, int of, int count) {
    std::string text = formatted("<object id='{}'><components>", id);
    for (int copy = 0; copy < count; ++copy) text += formatted("<component objectid='{}'/>", of);
    return text + "</components></object>";
}

TEST(ThreeMf, HasItsUnitAndStandsOnZ) {
    const Scene scene = package_scene(model_xml(triangle_object("name='a&amp;&#xE9;'")));
    EXPECT_EQ(corners_of(first_part(scene)), triangle_corners);
    EXPECT_EQ(scene.nodes.at(0).name, "a&\xC3\xA9");
    EXPECT_EQ(scene.up, Axis::z);
    EXPECT_EQ(scene.unit, 0.0254);
    EXPECT_EQ(package_scene(replaced(model_xml(triangle_object()), " unit='inch'", "")).unit, 0.001);
}

TEST(ThreeMf, SlicesAndAttachmentsAreNotTheModel) {
    const std::string slices =
        "<s:slicestack id='9'><s:slice><s:vertices><s:vertex x='7' y='7'/></s:vertices></s:slice></s:slicestack>";
    const std::string package = package_of(model_xml(slices + triangle_object()), {{"Metadata/a.stl", "solid\n"}});
    EXPECT_EQ(corners_of(first_part(read_model(file_named("-", package), ModelFormat::zip).scene)), triangle_corners);
}

TEST(ThreeMf, ComponentsOfOtherPartsShareTheirMesh) {
    const std::string holder =
        "<object id='1'><components><component p:path='/3D/b.model' objectid='1' transform='0 1 0 -1 0 0 0 0 1 0 0 "
        "5'/></components></object>";
    const Scene scene = package_scene(
        model_xml(holder, "<item objectid='1' transform='2 0 0 0 2 0 0 0 2 10 0 0'/><item objectid='1'/>"),
        {{"3D/b.model", model_xml(triangle_object(), "")}});
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_THAT(pose_scene(scene, {}).world_from_node.at(0).point({1, 0, 0}), is_near({10, 2, 10}));
    EXPECT_THAT(bounds_at(scene).low, is_near({-1, 0, 5}));
}

TEST(ThreeMf, ColoursComeFromObjectsTrianglesAndMixtures) {
    const std::string groups =
        "<basematerials id='2'><base displaycolor='#FF8000'/><base displaycolor='#0000ff80'/></basematerials>"
        "<m:colorgroup id='3'><m:color color='#FF000000'/><m:color color='#00FF00'/></m:colorgroup>"
        "<m:compositematerials id='4' matid='2' matindices='0 1'><m:composite values='3 1'/></m:compositematerials>";
    const auto scene = [&](const std::string& attributes, const std::string& paint) {
        return package_scene(model_xml(groups + triangle_object(attributes, paint)));
    };
    EXPECT_THAT(first_material(scene("pid='2' pindex='0'", "")).base_color, is_color(1, middle_grey, 0));
    EXPECT_THAT(first_material(scene("pid='2' pindex='0'", "p1='1'")).base_color, is_color(0, 0, 1, 0.502F));
    EXPECT_THAT(first_material(scene("", "pid='4' p1='0'")).base_color,
                is_color(0.75, 0.75F * middle_grey, 0.25, 0.875));
    EXPECT_THAT(first_part(scene("", "pid='3' p1='0' p2='1' p3='0'")).colors,
                ElementsAre(is_color(1, 0, 0), is_color(0, 1, 0), is_color(1, 0, 0)));
}

TEST(ThreeMf, LayersAreBlendedInLinearLight) {
    const std::string groups =
        "<m:colorgroup id='2'><m:color color='#0000FF'/></m:colorgroup><m:texture2d id='3' path='/t.tga' "
        "tilestyleu='clamp'/>"
        "<m:texture2dgroup id='4' texid='3'><m:tex2coord u='0.5' v='0.25'/></m:texture2dgroup>"
        "<m:multiproperties id='5' pids='2 4'><m:multi pindices='0'/></m:multiproperties>";
    const Scene scene = package_scene(model_xml(groups + triangle_object("", "pid='5' p1='0'")),
                                      {{"t.tga", tga_of(2, {0x00FF0000, 0x80FF0000})}});
    const Texture& texture = first_material(scene).base_color_texture;
    EXPECT_THAT(texels_of(scene, texture), ElementsAre(0, 0, 255, 255, 188, 0, 187, 255));
    EXPECT_EQ(texture.sampler.wrap_u, Wrap::clamp);
    EXPECT_THAT(first_part(scene).uv_sets.at(0), Each(Vec2f{0.5, 0.75}));
}

TEST(ThreeMf, ABrokenPackageIsRefused) {
    const auto refuses = [](const std::string& model, const std::string& message) {
        EXPECT_THAT([&] { package_scene(model); }, fails_with(message));
    };
    const std::string whole = model_xml(triangle_object());
    for (std::size_t size = 0; size < whole.size(); ++size)
        refuses(whole.substr(0, size), "a.3mf: /3D/3dmodel.model: ");
    refuses(replaced(whole, "v3='2'", "v3='3'"), "line 3: there is no vertex 3");
    refuses(model_xml(triangle_object("pid='9' pindex='0'")), "object 1: there is no property group 9");
    refuses(model_xml(components(1, 2, 1) + components(2, 1, 1)), "a cycle of nodes");

    std::string wide = triangle_object();
    std::string deep = triangle_object();
    for (int id = 2; id <= 300; ++id) deep += components(id, id - 1, 1);
    for (int id = 2; id <= 30; ++id) wide += components(id, id - 1, 10);
    refuses(model_xml(wide, "<item objectid='30'/>"), "the scene has over");
    refuses(model_xml(deep, "<item objectid='300'/>"), "--max-nesting");
    refuses(model_xml(deep, "<item objectid='200'/><item objectid='300'/>"), "--max-nesting");
}

}  // namespace
}  // namespace tondo::test
