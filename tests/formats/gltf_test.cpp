#include <numbers>

#include "formats/gltf_file.hpp"

namespace tondo::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Indices = std::vector<std::uint32_t>;

TEST(GltfAccessors, InterleavedAttributesAreToldApart) {
    GltfFile file = GltfFile::with_triangle("'attributes':{'POSITION':1,'TEXCOORD_1':2},'mode':1");
    const std::string view = file.add_view(bytes_of<float>({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}), ",'byteStride':20");
    file.add("accessors", "'bufferView':" + view + ",'count':2,'componentType':5126,'type':'VEC3'");
    file.add("accessors", "'bufferView':" + view + ",'byteOffset':12,'count':2,'componentType':5126,'type':'VEC2'");
    const Primitive primitive = file.primitive();
    EXPECT_THAT(primitive.positions, ElementsAre(Vec3f{1, 2, 3}, Vec3f{6, 7, 8}));
    EXPECT_THAT(primitive.uv_sets, ElementsAre(IsEmpty(), ElementsAre(Vec2f{4, 5}, Vec2f{9, 10})));
}

template <class T>
Vec3f read_point(const Vec3<T>& stored, int component_type, bool normalized) {
    GltfFile file = GltfFile::with_triangle("'attributes':{'POSITION':1},'mode':0");
    file.add_accessor(std::vector{stored}, component_type, "VEC3", normalized ? ",'normalized':true" : "");
    return file.primitive().positions.at(0);
}

TEST(GltfAccessors, IntegersAreNormalisedAsTheSpecificationSays) {
    EXPECT_EQ(read_point<std::int8_t>({-128, -127, 127}, 5120, true), (Vec3f{-1, -1, 1}));
    EXPECT_EQ(read_point<std::uint8_t>({0, 51, 255}, 5121, true), (Vec3f{0, 0.2F, 1}));
    EXPECT_EQ(read_point<std::int16_t>({-32768, 0, 32767}, 5122, true), (Vec3f{-1, 0, 1}));
    EXPECT_EQ(read_point<std::uint16_t>({0, 13107, 65535}, 5123, true), (Vec3f{0, 0.2F, 1}));
    EXPECT_EQ(read_point<std::int16_t>({-300, 0, 7}, 5122, false), (Vec3f{-300, 0, 7}));
}

/// Makes element 2 of an accessor (7, 8, 9).
std::string sparse_member(GltfFile& file) {
    return "'sparse':{'count':1,'indices':{'componentType':5121,'bufferView':" + file.add_view("\x02") +
           "},'values':{'bufferView':" + file.add_view(bytes_of<float>({7, 8, 9})) + "}}";
}

TEST(GltfAccessors, SparseValuesReplaceStoredOnesOrZeros) {
    GltfFile file = GltfFile::with_triangle("'attributes':{'POSITION':1},'targets':[{'POSITION':2}]");
    const std::string sparse = "'count':3,'componentType':5126,'type':'VEC3'," + sparse_member(file);
    file.add("accessors", "'bufferView':0," + sparse);
    file.add("accessors", sparse);
    const Primitive primitive = file.primitive();
    EXPECT_THAT(primitive.positions, ElementsAre(Vec3f{0, 0, 0}, Vec3f{1, 0, 0}, Vec3f{7, 8, 9}));
    EXPECT_THAT(primitive.morph_targets.at(0).positions, ElementsAre(Vec3f{}, Vec3f{}, Vec3f{7, 8, 9}));
}

TEST(GltfMeshes, APrimitiveKeepsOnlyItsPartOfASharedArray) {
    for (const Indices& indices : {Indices{3, 2, 4}, Indices{9, 2, 5}}) {
        GltfFile file = GltfFile::with_triangle("'attributes':{'POSITION':1},'indices':2");
        std::vector<Vec3f> positions(10);
        for (int index = 0; index < 10; ++index) positions[index].x = static_cast<float>(index);
        file.add_accessor(positions, 5126, "VEC3", ',' + sparse_member(file));
        file.add_accessor(indices, 5125, "SCALAR");
        positions[2] = {7, 8, 9};

        const Primitive primitive = file.primitive();
        ASSERT_EQ(primitive.positions.size(), 3);
        for (int at = 0; at < 3; ++at) EXPECT_EQ(primitive.positions[primitive.indices[at]], positions[indices[at]]);
    }
}

TEST(GltfMeshes, EveryModeBecomesAListThatKeepsItsWinding) {
    const std::vector<std::pair<Topology, Indices>> expected{
        {Topology::points, {0, 1, 2, 3, 4, 5}},
        {Topology::lines, {0, 1, 2, 3, 4, 5}},
        {Topology::lines, {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0}},
        {Topology::lines, {0, 1, 1, 2, 2, 3, 3, 4, 4, 5}},
        {Topology::triangles, {0, 1, 2, 3, 4, 5}},
        {Topology::triangles, {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4}},
        {Topology::triangles, {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5}},
    };
    for (int mode = 0; mode < 7; ++mode) {
        GltfFile file = GltfFile::with_triangle("'attributes':{'POSITION':1},'mode':" + std::to_string(mode));
        file.add_accessor(std::vector<Vec3f>(6), 5126, "VEC3");
        const Primitive primitive = file.primitive();
        EXPECT_EQ(std::pair(primitive.topology, primitive.indices), expected[mode]) << mode;
    }
}

TEST(GltfMeshes, ColoursWithoutAlphaAreOpaqueAndTheirOffsetsKeepAlpha) {
    const Primitive primitive =
        GltfFile::with_triangle("'attributes':{'POSITION':0,'COLOR_0':0,'_OWN':99},'targets':[{'COLOR_0':0}]")
            .primitive();
    EXPECT_EQ(primitive.colors.at(1), (Vec4f{1, 0, 0, 1}));
    EXPECT_EQ(primitive.morph_targets.at(0).colors.at(1), (Vec4f{1, 0, 0, 0}));
}

TEST(GltfMeshes, APrimitiveWithoutPositionsIsSkipped) {
    EXPECT_THAT(GltfFile::with_triangle("'attributes':{'NORMAL':0}").read().meshes.at(0).primitives, IsEmpty());
}

TEST(GltfCompression, DracoGivesTheMeshBack) {
    const Primitive square = draco_square().primitive();
    ASSERT_EQ(square.indices.size(), 6);
    for (const int first : {0, 3}) {
        const auto corner = [&](int at) { return square.positions[square.indices[first + at]]; };
        EXPECT_EQ(cross(corner(1) - corner(0), corner(2) - corner(0)), (Vec3f{0, 0, 1}));
    }
    EXPECT_EQ(square.colors, std::vector(4, Vec4f{1, 0.2F, 0, 1}));
}

TEST(GltfCompression, MeshoptGivesTheMeshBackThroughItsFilters) {
    for (const char* extension : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        const Primitive triangle = meshopt_triangle(extension).primitive();
        EXPECT_EQ(triangle.positions, triangle_corners);
        EXPECT_THAT(triangle.indices, ElementsAre(0, 1, 2));
        EXPECT_THAT(triangle.tangents, ElementsAre(Vec4f{0, 0, 1, 0}, Vec4f{0, 0, -1, 0}, Vec4f{1, 0, 0, 0}));
    }
}

TEST(GltfMaterials, DefaultsAreThoseOfGltf) {
    GltfFile file = GltfFile::with_triangle();
    file.add("materials", "");
    const Scene scene = file.read();
    EXPECT_EQ(scene.meshes[0].primitives[0].material, 1);
    ASSERT_EQ(scene.materials.size(), 2);
    for (const Material& material : scene.materials) {
        EXPECT_EQ(material.base_color, (Vec4f{1, 1, 1, 1}));
        EXPECT_EQ(material.metallic, 1);
        EXPECT_EQ(material.roughness, 1);
        EXPECT_FALSE(material.double_sided);
    }
}

TEST(GltfMaterials, FactorsAndWorkflowsAreRead) {
    GltfFile file;
    const std::string core =
        "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,0.25],'roughnessFactor':0.5},"
        "'emissiveFactor':[1,0.5,0],'alphaMode':'MASK','alphaCutoff':0.75,'doubleSided':true,'extensions':";
    file.add("materials", core + "{'KHR_materials_emissive_strength':{'emissiveStrength':4}}");
    file.add("materials", core + "{'KHR_materials_unlit':{}}");
    file.add("materials",
             core + "{'KHR_materials_pbrSpecularGlossiness':{'specularFactor':[0,1,0],'glossinessFactor':0.25}}");
    const std::vector<Material> materials = file.read().materials;

    EXPECT_EQ(materials[0].base_color, (Vec4f{1, 0.5, 0, 0.25}));
    EXPECT_EQ(materials[0].roughness, 0.5);
    EXPECT_EQ(materials[0].emission, (Vec3f{4, 2, 0}));
    EXPECT_EQ(materials[0].alpha_mode, AlphaMode::mask);
    EXPECT_EQ(materials[0].alpha_cutoff, 0.75);
    EXPECT_TRUE(materials[0].double_sided);
    EXPECT_EQ(materials[1].workflow, Workflow::unlit);
    EXPECT_EQ(materials[1].base_color, materials[0].base_color);
    EXPECT_EQ(materials[1].emission, Vec3f{});
    EXPECT_EQ(materials[2].workflow, Workflow::specular_glossiness);
    EXPECT_EQ(materials[2].base_color, (Vec4f{1, 1, 1, 1}));
    EXPECT_EQ(materials[2].specular, (Vec3f{0, 1, 0}));
    EXPECT_EQ(materials[2].glossiness, 0.25);
}

TEST(GltfMaterials, ExtensionsAreRead) {
    GltfFile file;
    file.add("materials",
             "'extensions':{'KHR_materials_ior':{'ior':2},'KHR_materials_specular':{'specularFactor':0.5,'"
             "specularColorFactor':[1,2,3]},"
             "'KHR_materials_transmission':{'transmissionFactor':0.25},'KHR_materials_dispersion':{'dispersion':3},"
             "'KHR_materials_volume':{'thicknessFactor':4,'attenuationDistance':5,'attenuationColor':[1,0,0]},"
             "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.125,'diffuseTransmissionColorFactor':"
             "[0,1,0]},"
             "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatRoughnessFactor':0.75},"
             "'KHR_materials_sheen':{'sheenColorFactor':[0,0,1],'sheenRoughnessFactor':0.5},"
             "'KHR_materials_iridescence':{'iridescenceFactor':1,'iridescenceIor':3,'iridescenceThicknessMinimum':6,'"
             "iridescenceThicknessMaximum':7},"
             "'KHR_materials_anisotropy':{'anisotropyStrength':0.5,'anisotropyRotation':2}}");
    const Material m = file.read().materials.at(0);
    EXPECT_THAT((std::array{m.ior, m.specular_strength, m.specular_color.z, m.transmission, m.dispersion, m.thickness,
                            m.attenuation_distance, m.attenuation_color.y}),
                ElementsAre(2, 0.5, 3, 0.25, 3, 4, 5, 0));
    EXPECT_THAT((std::array{m.diffuse_transmission, m.diffuse_transmission_color.x, m.clearcoat, m.clearcoat_roughness,
                            m.sheen_color.z, m.sheen_roughness}),
                ElementsAre(0.125, 0, 1, 0.75, 1, 0.5));
    EXPECT_THAT((std::array{m.iridescence, m.iridescence_ior, m.iridescence_thickness_min, m.iridescence_thickness,
                            m.anisotropy, m.anisotropy_rotation}),
                ElementsAre(1, 3, 6, 7, 0.5, 2));
}

TEST(GltfMaterials, AVariantIsChosenByNameOrIndex) {
    GltfFile file = GltfFile::with_triangle(
        "'attributes':{'POSITION':0},'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'"
        "variants':[1]}]}}");
    file.add("materials", "");
    file.add("materials", "");
    file.set("'extensions':{'KHR_materials_variants':{'variants':[{'name':'red'},{'name':'blue'}]}}");
    const auto material_in = [&](const std::string& variant) {
        return read_gltf(Scratch().write("model.glb", file.glb()), {.variant = variant})
            .meshes[0]
            .primitives[0]
            .material;
    };
    EXPECT_THAT((std::array{material_in(""), material_in("red"), material_in("blue"), material_in("1")}),
                ElementsAre(0, 0, 1, 1));
    EXPECT_THAT([&] { material_in("green"); },
                fails_with(R"(there is no variant "green"; the file has 0 "red", 1 "blue")"));
}

TEST(GltfMaterials, TexturesHaveTheirSamplerTransformAndPreferredImage) {
    GltfFile file;
    file.add("images", "'uri':'unused-and-missing.png'");
    file.add("images", "'bufferView':" + file.add_view(grey_png(7)));
    file.add("samplers", "'wrapS':33071,'wrapT':33648,'magFilter':9728,'minFilter':9985");
    file.add("textures", "'source':0,'sampler':0,'extensions':{'EXT_texture_webp':{'source':1}}");
    file.add("textures", "'source':1");
    file.add(
        "materials",
        "'occlusionTexture':{'index':1,'texCoord':1,'strength':0.5},'normalTexture':{'index':0,'scale':2,'texCoord':1,"
        "'extensions':{'KHR_texture_transform':{'offset':[1,2],'scale':[3,4],'rotation':0.5,'texCoord':2}}}");
    const Scene scene = file.read();
    const Material& material = scene.materials.at(0);

    const Sampler sampler{Wrap::clamp, Wrap::mirror, Filter::nearest, Filter::linear, MipFilter::nearest};
    EXPECT_EQ(material.normal_texture, (Texture{0, sampler, 2, {3, 4}, 0.5, {1, 2}}));
    EXPECT_EQ(material.occlusion_texture, (Texture{.image = 0, .uv_set = 1}));
    EXPECT_EQ(material.normal_scale, 2);
    EXPECT_EQ(material.occlusion_strength, 0.5);
    ASSERT_EQ(scene.images.size(), 1);
    EXPECT_EQ(as_text(scene.images[0].encoded.bytes), grey_png(7));
    EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST(GltfMaterials, ATextureThatCannotBeReadIsDroppedWithAWarning) {
    GltfFile file;
    file.add("images", "'uri':'lost.png'");
    file.add("images", "'uri':'data:,no picture'");
    file.add("textures", "'source':0");
    file.add("textures", "'source':1");
    file.add("textures", "'extensions':{'KHR_texture_basisu':{'source':1}}");
    file.add("materials",
             "'normalTexture':{'index':0},'emissiveTexture':{'index':1},'occlusionTexture':{'index':2},"
             "'emissiveFactor':[1,1,1]");
    const Scene scene = file.read();
    EXPECT_EQ(scene.materials.at(0).emission, Vec3f{});
    for_each_texture(scene.materials.at(0), [](const Texture& texture) { EXPECT_FALSE(texture); });
    EXPECT_THAT(scene.warnings,
                ElementsAre(HasSubstr("KHR_texture_basisu"), HasSubstr("lost.png"), HasSubstr("images[1]")));
    EXPECT_THAT(scene.warnings, Each(HasSubstr("model.glb: ")));
}

std::vector<int> drawn_nodes(const Scene& scene) {
    std::vector<int> drawn;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh != none) drawn.push_back(node);
    }
    return drawn;
}

TEST(GltfScenes, OnlyTheChosenSceneIsDrawn) {
    GltfFile file = GltfFile::with_triangle();
    file.add("nodes", "'mesh':0");
    file.add("nodes", "'children':[1]");
    EXPECT_THAT(drawn_nodes(file.read()), ElementsAre(0, 1));

    file.add("scenes", "'nodes':[0],'name':'day'");
    file.add("scenes", "'nodes':[2]");
    EXPECT_THAT(drawn_nodes(file.read()), ElementsAre(0));
    file.set("'scene':1");
    EXPECT_THAT(drawn_nodes(file.read()), ElementsAre(1));
    EXPECT_THAT(drawn_nodes(file.read("day")), ElementsAre(0));
    EXPECT_THAT(drawn_nodes(file.read("0")), ElementsAre(0));
    EXPECT_THAT([&] { file.read("night"); }, fails_with(R"(no scene "night"; the file has 0 "day", 1)"));
}

TEST(GltfScenes, ADeepHierarchyNeedsNoStack) {
    GltfFile file = GltfFile::with_triangle();
    for (int child = 0; child < 100'000; ++child) file.add("nodes", "'children':[" + std::to_string(child) + "]");
    EXPECT_THAT(drawn_nodes(file.read()), ElementsAre(0));
}

TEST(GltfNodes, TransformsKeepDoublePrecision) {
    GltfFile file;
    file.add("nodes", "'translation':[10000000.125,0,0],'rotation':[0,1,0,0],'scale':[1,2,3],'children':[1]");
    file.add("nodes", "'matrix':[1,2,3,0,4,5,6,0,7,8,9,0,10,11,12,1]");
    const std::vector<Node> nodes = file.read().nodes;
    EXPECT_EQ(nodes[0].translation.x, 10000000.125);
    EXPECT_EQ(nodes[0].rotation, (Vec4d{0, 1, 0, 0}));
    EXPECT_EQ(nodes[0].scale, (Vec3d{1, 2, 3}));
    EXPECT_EQ(nodes[1].matrix, (Transform{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}}));
    EXPECT_EQ(nodes[1].parent, 0);
}

TEST(GltfNodes, InstancesCamerasAndLightsAreRead) {
    GltfFile file = GltfFile::with_triangle();
    file.add("nodes",
             "'mesh':0,'camera':1,'extensions':{'KHR_lights_punctual':{'light':0},"
             "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}");
    file.add("cameras", "'type':'perspective','perspective':{'yfov':1}");
    file.add("cameras", "'type':'orthographic','name':'top','orthographic':{'xmag':1,'ymag':3}");
    file.set(
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':9,'spot':{'innerConeAngle':0.5}}]}"
        "}");
    const Scene scene = file.read();

    ASSERT_EQ(scene.nodes[1].instances.size(), 3);
    EXPECT_EQ(scene.nodes[1].instances[2], Transform::translation({0, 1, 0}));
    EXPECT_DOUBLE_EQ(std::get<Perspective>(scene.cameras[0].projection).fov, 180 / std::numbers::pi);
    EXPECT_EQ(std::get<Orthographic>(scene.cameras.at(scene.nodes[1].camera).projection).height, 6);
    const Light& light = scene.lights.at(scene.nodes[1].light);
    EXPECT_EQ(light.type, LightType::spot);
    EXPECT_EQ(light.intensity, 9);
    EXPECT_DOUBLE_EQ(light.inner_angle, 90 / std::numbers::pi);
    EXPECT_EQ(light.outer_angle, 45);
}

TEST(GltfSkins, EightInfluencesReachJointsOutsideTheScene) {
    GltfFile file =
        GltfFile::with_triangle("'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':1,'WEIGHTS_1':3}");
    file.add_accessor(std::vector<Vec4<std::uint8_t>>(3, {0, 1, 200, 0}), 5121, "VEC4");
    file.add_accessor(std::vector<Vec4f>(3, {0.5, 0.3F, 0, 0}), 5126, "VEC4");
    file.add_accessor(std::vector<Vec4<std::uint8_t>>(3, {0, 51, 0, 0}), 5121, "VEC4", ",'normalized':true");
    file.add_accessor(std::vector(2, std::array<float, 16>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -5, 0, 1}), 5126,
                      "MAT4");
    file.add("nodes", "'translation':[0,5,0]");
    file.add("skins", "'joints':[0,1],'inverseBindMatrices':4");
    file.add("scenes", "'nodes':[0]");
    const Scene scene = file.read_with("'mesh':0", "'mesh':0,'skin':0");

    const std::vector<Influence>& influences = scene.meshes[0].primitives[0].influences;
    ASSERT_EQ(influences.size(), 3 * 8);
    EXPECT_THAT(influences[8 + 1], testing::FieldsAre(1, 0.3F));
    EXPECT_THAT(influences[8 + 5], testing::FieldsAre(1, 0.2F));
    EXPECT_EQ(scene.nodes.at(scene.skins[0].joints[1]).translation.y, 5);
    EXPECT_EQ(scene.skins[0].joint_from_mesh[1], Transform::translation({0, -5, 0}));
}

TEST(GltfAnimation, ANodesWeightsComeBeforeItsMeshes) {
    GltfFile file = GltfFile::with_triangle("'attributes':{'POSITION':0},'targets':[{'POSITION':0}]");
    file.add("nodes", "'mesh':0,'weights':[1]");
    const Scene scene = file.read_with("'primitives'", "'weights':[0.5],'primitives'");
    EXPECT_THAT(scene.nodes[0].morph_weights, ElementsAre(0.5));
    EXPECT_THAT(scene.nodes[1].morph_weights, ElementsAre(1));
}

TEST(GltfAnimation, ChannelsKeepTheirKeysAndInterpolation) {
    GltfFile file = GltfFile::with_triangle("'attributes':{'POSITION':0},'targets':[{'POSITION':0},{'POSITION':0}]");
    file.add_accessor<float>({2}, 5126, "SCALAR");
    file.add_accessor<Vec4<std::int16_t>>({{0, 0, -32767, 0}}, 5122, "VEC4", ",'normalized':true");
    file.add_accessor<float>({0.25, 0.75}, 5126, "SCALAR");
    file.add(
        "animations",
        "'name':'walk','samplers':[{'input':1,'output':0,'interpolation':'CUBICSPLINE'},{'input':1,'output':2},"
        "{'input':1,'output':3,'interpolation':'STEP'}],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}},"
        "{'sampler':1,'target':{'node':0,'path':'rotation'}},{'sampler':2,'target':{'node':0,'path':'weights'}},"
        "{'sampler':2,'target':{'path':'pointer'}}]");
    using enum AnimatedProperty;
    using testing::FieldsAre;
    EXPECT_THAT(file.read().animations.at(0).channels,
                ElementsAre(FieldsAre(0, scale, Interpolation::cubic_spline, ElementsAre(2),
                                      ElementsAre(0, 0, 0, 1, 0, 0, 0, 1, 0)),
                            FieldsAre(0, rotation, Interpolation::linear, ElementsAre(2), ElementsAre(0, 0, -1, 0)),
                            FieldsAre(0, morph_weights, Interpolation::step, ElementsAre(2), ElementsAre(0.25, 0.75))));
    EXPECT_THAT([&] { file.read_with("'CUBICSPLINE'", "'LINEAR'"); },
                fails_with("animations[0].samplers[0].output: has 3 elements, but 1 keys need 1"));
}

TEST(GltfExtensions, OnlyOnesThatShowAreWarnedOf) {
    GltfFile file;
    file.set("'extensionsUsed':['KHR_materials_unlit','ACME_physics','KHR_materials_fur']");
    EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr("KHR_materials_fur")));
    file.set("'extensionsRequired':['KHR_materials_unlit','ACME_physics']");
    EXPECT_THAT([&] { file.read(); }, fails_with("not supported: ACME_physics"));
}

}  // namespace
}  // namespace tondo::test
