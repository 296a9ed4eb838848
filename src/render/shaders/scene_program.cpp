#include "render/shaders/scene_program.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "image/decode.hpp"
#include "prepare/materials.hpp"
#include "render/shaders/vertex_arrays.hpp"
#include "scene/deform.hpp"

namespace tondo {
namespace {

constexpr const char* standard_vertex_shader = R"(
layout(location = 0) in vec4 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 4) in vec4 color;
uniform mat4 model, view, projection;
uniform mat3 normal_matrix;
out vec3 world_position, world_normal;
out vec2 uv;
out vec4 vertex_color;
void main() {
    world_position = (model * position).xyz;
    world_normal = normalize(normal_matrix * normal);
    uv = vertex_uv;
    vertex_color = color;
    gl_Position = projection * view * model * position;
})";

constexpr const char* standard_fragment_shader = R"(
uniform vec4 base_color;
uniform vec3 sun;
out vec4 color;
#if HAS_NORMAL
in vec3 world_normal;
float light() { return 0.15 + 0.85 * max(dot(normalize(world_normal), sun), 0.0); }
#else
float light() { return 1.0; }
#endif
void main() { color = vec4(pow(base_color.rgb * light(), vec3(1 / 2.2)), base_color.a); })";

struct MaterialMap {
    const char* name;
    Texture Material::* texture;
};
constexpr std::array material_maps{MaterialMap{"base_color_texture", &Material::base_color_texture},
                                   MaterialMap{"metallic_roughness_texture", &Material::metallic_roughness_texture},
                                   MaterialMap{"normal_texture", &Material::normal_texture},
                                   MaterialMap{"occlusion_texture", &Material::occlusion_texture},
                                   MaterialMap{"emission_texture", &Material::emission_texture}};

gl::Program link_program(const Options& options) {
    const ShaderSource vertex = options.vertex.empty()
                                    ? ShaderSource{standard_vertex_shader, "the standard vertex shader"}
                                    : ShaderSource::read(options.vertex);
    const bool has_geometry = !options.geometry.empty();
    const ShaderSource last = has_geometry ? ShaderSource::read(options.geometry) : vertex;
    const auto standard_fragment = [&] {
        const auto shader = gl::compile_stage(last, has_geometry ? glsl::Stage::geometry : glsl::Stage::vertex);
        const bool has_normal = glsl::find_used_port(shader->outputs, "world_normal") != nullptr;
        return ShaderSource{formatted("#define HAS_NORMAL {:d}{}", has_normal, standard_fragment_shader),
                            "the standard fragment shader"};
    };
    const ShaderSource fragment = options.fragment.empty() ? standard_fragment() : ShaderSource::read(options.fragment);
    return has_geometry ? gl::Program(vertex, last, fragment) : gl::Program(vertex, fragment);
}

gl::Texture one_texel(const Vec4f& color) {
    gl::Texture texture({1, 1}, gl::Format::rgba8);
    gl::Context(1).clear({.colors = {texture}}, {.color = color});
    return texture;
}

std::array<double, 9> normal_matrix(const Transform& world_from_mesh) {
    const Transform map = world_from_mesh.for_normals();
    const double scale = 1 / std::max({length(map.x), length(map.y), length(map.z), 1e-300});
    const auto [x, y, z, origin] = Transform::scaling(scale) * map;
    return {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z};
}

gl::Primitives primitives_of(Topology topology) {
    if (topology == Topology::points) return gl::Primitives::points;
    return topology == Topology::lines ? gl::Primitives::lines : gl::Primitives::triangles;
}

}  // namespace

SceneProgram::SceneProgram(const Scene& scene, const Pose& pose, const Options& options, const ShaderInputs& inputs)
    : scene_(scene),
      inputs_(inputs),
      program_(link_program(options)),
      settings_{.point_size = static_cast<float>(options.point_size),
                .line_width = static_cast<float>(options.line_width)},
      images_(scene.images.size()),
      white_(one_texel({1, 1, 1, 1})),
      flat_normal_(one_texel({0.5F, 0.5F, 1, 1})) {
    set_pose(pose);
    decode_images();
}

void SceneProgram::set_pose(const Pose& pose) {
    items_.clear();
    for (int node = 0; node < std::ssize(scene_.nodes); ++node) {
        if (scene_.nodes[node].mesh != none) add_node(pose, node);
    }
    std::ranges::stable_partition(items_,
                                  [](const Item& item) { return item.material->alpha_mode != AlphaMode::blend; });
}

/// One identity for `none`.
std::vector<double> SceneProgram::joints_of(const Pose& pose, int skin) const {
    const glsl::Port* const port = used_uniform(program_, "joint_matrices");
    if (port == nullptr) return {};
    const std::vector<Transform> joints =
        skin == none ? std::vector{Transform{}} : joint_matrices(scene_.skins[skin], pose, {});
    if (std::cmp_greater(joints.size(), port->elements)) {
        fail("{}: joint_matrices has room for {} joints, but the model has a skin of {}",
             program_.state().vertex().shader->name, port->elements, joints.size());
    }
    std::vector<double> numbers;
    for (const Transform& joint : joints) std::ranges::copy(gl::matrix_of(joint), std::back_inserter(numbers));
    return numbers;
}

void SceneProgram::add_node(const Pose& pose, int node) {
    const Node& placed = scene_.nodes[node];
    const glsl::Shader& shader = *program_.state().vertex().shader;
    const gl::ProgramStage* const geometry = program_.state().geometry();
    for (const Primitive& primitive : scene_.meshes[placed.mesh].primitives) {
        if (primitive.indices.empty()) continue;
        // Instances come before the joints, so a shader cannot do their skinning.
        const bool is_skinned = placed.skin != none && !primitive.influences.empty() && placed.instances.empty();
        Item item{.topology = primitive.topology,
                  .material = &material_of(scene_, primitive.material),
                  .world_from_mesh = pose.world_from_node[node],
                  .joint_matrices = joints_of(pose, is_skinned ? placed.skin : none)};
        if (!is_deformed(scene_, pose, node, primitive)) {
            if (!rigid_.contains(&primitive)) {
                Primitive rigid = primitive;
                rigid.influences.clear();
                rigid_[&primitive] = make_vertex_array(rigid, shader);
            }
            item.vertices = rigid_[&primitive];
        } else if (is_skinned && !item.joint_matrices.empty()) {
            // The shader does the skinning, so only the morph targets are applied.
            Primitive unskinned = primitive;
            unskinned.influences.clear();
            unskinned = deform(scene_, pose, node, unskinned).primitive;
            unskinned.influences = primitive.influences;
            item.vertices = make_vertex_array(unskinned, shader);
            item.world_from_mesh = {};
        } else {
            DeformedPrimitive deformed = deform(scene_, pose, node, primitive);
            deformed.primitive.influences.clear();
            item.vertices = make_vertex_array(deformed.primitive, shader);
            item.world_from_mesh = deformed.world_from_mesh;
        }
        if (geometry != nullptr && geometry->shader->input_corners == 1) {
            item.topology = Topology::points;
            item.vertices.indices = {};
        }
        if (placed.instances.empty()) {
            items_.push_back(std::move(item));
            continue;
        }
        for (const Transform& instance : placed.instances) {
            items_.emplace_back(item).world_from_mesh = item.world_from_mesh * instance;
        }
    }
}

void SceneProgram::decode_images() {
    std::vector<bool> is_needed(images_.size());
    for (const auto& [name, texture] : material_maps) {
        if (used_uniform(program_, name) == nullptr) continue;
        for (const Item& item : items_) {
            if (item.material->*texture) is_needed[(item.material->*texture).image] = true;
        }
    }
    parallel_for(images_.size(), [&](std::size_t index) {
        const TextureImage& image = scene_.images[index];
        if (!is_needed[index]) return;
        images_[index] = within(image.name, [&] {
            return image.encoded.bytes.empty() ? gl::Texture(image.pixels)
                                               : gl::Texture(decode_image(image.encoded.bytes));
        });
    });
}

void SceneProgram::offer_material(const Material& material) {
    const auto [red, green, blue, alpha] = material.base_color;
    inputs_.offer(program_, "base_color", {red, green, blue, alpha});
    inputs_.offer(program_, "metallic", {material.metallic});
    inputs_.offer(program_, "roughness", {material.roughness});
    inputs_.offer(program_, "emission", {material.emission.x, material.emission.y, material.emission.z});
    inputs_.offer(program_, "alpha_cutoff", {material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 0});
    for (const auto& [name, member] : material_maps) {
        if (used_uniform(program_, name) == nullptr || inputs_.is_option(name)) continue;
        const Texture& texture = material.*member;
        const gl::Texture& blank = member == &Material::normal_texture ? flat_normal_ : white_;
        const auto [wrap_u, wrap_v, magnify, minify, mip] = texture.sampler;
        program_.bind(name, texture ? images_[texture.image] : blank, {wrap_u, wrap_v, magnify, minify, mip});
    }
}

void SceneProgram::draw(gl::Context& context, const gl::Framebuffer& framebuffer, const ShaderCamera& camera) {
    inputs_.offer_frame(program_, camera);
    for (const Item& item : items_) {
        inputs_.offer(program_, "model", gl::matrix_of(item.world_from_mesh));
        inputs_.offer(program_, "normal_matrix", normal_matrix(item.world_from_mesh));
        inputs_.offer(program_, "joint_matrices", item.joint_matrices);
        offer_material(*item.material);

        gl::Draw draw = settings_;
        draw.primitives = primitives_of(item.topology);
        draw.front_is_clockwise = item.world_from_mesh.determinant() < 0;
        // What a geometry shader makes has nothing to do with the sides of the material.
        if (!item.material->double_sided && program_.state().geometry() == nullptr) draw.cull = gl::Cull::back;
        if (item.material->alpha_mode == AlphaMode::blend) {
            draw.blend.emplace();
            draw.writes_depth = false;
        }
        context.draw(framebuffer, program_, item.vertices, draw);
    }
}

}  // namespace tondo
