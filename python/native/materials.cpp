#include "bindings.hpp"
#include "tondo/scene.hpp"

namespace tondo::python {
namespace {

void bind_textures(nb::module_& module) {
    nb::class_<TextureImage>(module, "TextureImage")
        .def_static("from_pixels",
                    [](const InputArray<std::uint8_t>& rgba) { return TextureImage{"an array", {}, image_from(rgba)}; })
        .def_static("from_file_bytes", [](const std::string& name, const nb::bytes& content) {
            const auto* const bytes = static_cast<const std::uint8_t*>(content.data());
            return TextureImage{name, SharedBytes::adopt({bytes, bytes + content.size()})};
        });

    nb::class_<Sampler> sampler(module, "Sampler");
    def_filtering(sampler);
    nb::class_<Texture>(module, "Texture")
        .def(nb::init())
        .def(nb::init<const Texture&>())
        .def_rw("image", &Texture::image)
        .def_rw("sampler", &Texture::sampler)
        .def_rw("uv_set", &Texture::uv_set)
        .def_rw("scale", &Texture::scale)
        .def_rw("rotation", &Texture::rotation)
        .def_rw("offset", &Texture::offset);
}

/// Fields of one type share their accessors, which keeps the module small.
template <class Owner, class Value>
void def_fields(nb::class_<Owner>& type, std::initializer_list<std::pair<const char*, Value Owner::*>> fields) {
    for (const auto& [name, member] : fields) type.def_rw(name, member);
}

#define TONDO_FIELD(name) {#name, &Material::name}
#define TONDO_TEXTURE(name) {"_" #name "_texture", &Material::name##_texture}

void bind_material(nb::module_& module) {
    nb::class_<Material> type(module, "Material");
    type.def(nb::init())
        .def("copy_from", [](Material& self, const Material& other) { self = other; })
        .def_rw("name", &Material::name)
        .def_rw("base_color", &Material::base_color, "Linear RGBA. An RGB value is taken to be opaque.")
        .def_rw("double_sided", &Material::double_sided)
        .def_rw("reflectance_uniforms", &Material::reflectance_uniforms, "To change one, assign the whole.")
        .def_prop_rw(
            "reflectance", [](const Material& self) { return self.reflectance.text; },
            [](Material& self, const std::string& text) { self.reflectance = {text, "reflectance"}; },
            "GLSL that replaces every lobe, or nothing.");
    def_named(type, "workflow", &Material::workflow, "metallic_roughness|specular_glossiness|unlit|clay");
    def_named(type, "alpha_mode", &Material::alpha_mode, "opaque|mask|blend");
    def_named(type, "normal_space", &Material::normal_space, "tangent|object");
    // clang-format off
    def_fields<Material, float>(type, {
        TONDO_FIELD(metallic), TONDO_FIELD(roughness), TONDO_FIELD(glossiness), TONDO_FIELD(normal_scale),
        TONDO_FIELD(occlusion_strength), TONDO_FIELD(alpha_cutoff), TONDO_FIELD(ior), TONDO_FIELD(specular_strength),
        TONDO_FIELD(transmission), TONDO_FIELD(thickness), TONDO_FIELD(attenuation_distance), TONDO_FIELD(dispersion),
        TONDO_FIELD(diffuse_transmission), TONDO_FIELD(clearcoat), TONDO_FIELD(clearcoat_roughness),
        TONDO_FIELD(clearcoat_normal_scale), TONDO_FIELD(sheen_roughness), TONDO_FIELD(iridescence),
        TONDO_FIELD(iridescence_ior), TONDO_FIELD(iridescence_thickness), TONDO_FIELD(iridescence_thickness_min),
        TONDO_FIELD(anisotropy), {"_anisotropy_radians", &Material::anisotropy_rotation}, TONDO_FIELD(subsurface),
        TONDO_FIELD(displacement_scale), TONDO_FIELD(displacement_level)});
    def_fields<Material, Vec3f>(type, {
        {"_glossy_specular", &Material::specular}, TONDO_FIELD(emission), TONDO_FIELD(specular_color), TONDO_FIELD(attenuation_color),
        TONDO_FIELD(diffuse_transmission_color), TONDO_FIELD(sheen_color), TONDO_FIELD(subsurface_radius)});
    def_fields<Material, Texture>(type, {
        TONDO_TEXTURE(base_color), TONDO_TEXTURE(metallic_roughness), TONDO_TEXTURE(specular_glossiness),
        TONDO_TEXTURE(normal), TONDO_TEXTURE(occlusion), TONDO_TEXTURE(emission), TONDO_TEXTURE(specular_strength),
        TONDO_TEXTURE(specular_color), TONDO_TEXTURE(transmission), TONDO_TEXTURE(thickness),
        TONDO_TEXTURE(diffuse_transmission), TONDO_TEXTURE(diffuse_transmission_color), TONDO_TEXTURE(clearcoat),
        TONDO_TEXTURE(clearcoat_roughness), TONDO_TEXTURE(clearcoat_normal), TONDO_TEXTURE(sheen_color),
        TONDO_TEXTURE(sheen_roughness), TONDO_TEXTURE(iridescence), TONDO_TEXTURE(iridescence_thickness),
        TONDO_TEXTURE(anisotropy), TONDO_TEXTURE(displacement)});
    // clang-format on
}

#undef TONDO_FIELD
#undef TONDO_TEXTURE

void bind_light(nb::module_& module) {
    nb::class_<Light> type(module, "Light");
    type.def(nb::init())
        .def("copy_from", [](Light& self, const Light& other) { self = other; })
        .def_rw("name", &Light::name)
        .def_rw("color", &Light::color, "Linear RGB.")
        .def_rw("intensity", &Light::intensity, "Lux if it is directional, else candela.")
        .def_rw("range", &Light::range, "Where it has faded to nothing; 0 for nowhere.")
        .def_rw("inner_angle", &Light::inner_angle, "Degrees from a spot's axis to where it starts to fade.")
        .def_rw("outer_angle", &Light::outer_angle, "Degrees from a spot's axis to where it is dark.")
        .def_rw("radius", &Light::radius, "Of a point or a spot, which softens ray-traced shadows.")
        .def_rw("angle", &Light::angle, "The degrees that a directional light is across.")
        .def_rw("size", &Light::size, "The sides of an area light.");
    def_named(type, "type", &Light::type, "directional|point|spot|area");
}

}  // namespace

void bind_materials(nb::module_& module) {
    bind_textures(module);
    bind_material(module);
    bind_light(module);
}

}  // namespace tondo::python
