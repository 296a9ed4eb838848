// The start of both fragment shaders. Macros name the maps that a material has, so that it pays for no others.

layout(std140, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emission;
    float alpha_cutoff;
    float metallic;
    float roughness;
} material;

layout(binding = 0) uniform sampler2D base_color_map;
layout(binding = 1) uniform sampler2D metallic_roughness_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emission_map;

#ifdef HAS_UV
in vec2 surface_uv;
#endif
#ifdef HAS_COLOR
in vec4 surface_color;
#endif

// Discards a fragment that the alpha mask cuts out.
vec4 masked_base_color() {
    vec4 color = material.base_color;
#ifdef BASE_COLOR_MAP
    color *= texture(base_color_map, surface_uv);
#endif
#ifdef HAS_COLOR
    color *= surface_color;
#endif
#ifdef ALPHA_MASK
    if (color.a < material.alpha_cutoff) discard;
#endif
    return color;
}
