// glTF's metallic-roughness model under a sun of irradiance pi and a sky, in its cheapest usual form.

layout(binding = 5) uniform samplerCube sky;
layout(binding = 6) uniform sampler2DShadow shadow_map;

uniform vec3 eye;
uniform vec3 to_sun;
uniform vec3 sky_at_horizon;
uniform vec3 sky_gradient;
uniform float sky_levels;
uniform mat4 sun_clip_from_world;
uniform float shadow_texel;  // In texture coordinates.

in vec3 world_position;
in vec3 world_normal;
#ifdef HAS_TANGENT
in vec4 world_tangent;
#endif
out vec4 result;

struct Surface {
    vec3 normal;
    vec3 diffuse;
    vec3 specular;  // At normal incidence.
    float roughness;
};

float square(float x) { return x * x; }
float fifth_power(float x) { return square(square(x)) * x; }

Surface surface_of(vec3 base_color) {
    float metallic = material.metallic;
    float roughness = material.roughness;
#ifdef METALLIC_ROUGHNESS_MAP
    vec4 texel = texture(metallic_roughness_map, surface_uv);
    metallic *= texel.b;
    roughness *= texel.g;
#endif
    vec3 normal = world_normal;
#ifdef NORMAL_MAP
    vec3 bent = texture(normal_map, surface_uv).rgb * 2 - 1;
    normal = bent.x * world_tangent.xyz + bent.y * world_tangent.w * cross(normal, world_tangent.xyz) + bent.z * normal;
#endif
    return Surface(normalize(gl_FrontFacing ? normal : -normal), base_color * (1 - metallic),
                   mix(vec3(0.04), base_color, metallic), max(roughness, 0.04));
}

// Four bilinear comparisons, which make a 3x3 filter.
float sun_visibility() {
    vec3 place = (sun_clip_from_world * vec4(world_position, 1)).xyz / 2 + 0.5;
    place.z -= 4 * shadow_texel;
    float sum = 0;
    for (int tap = 0; tap < 4; ++tap) {
        sum += texture(shadow_map, place + vec3(tap % 2 - 0.5, tap / 2 - 0.5, 0) * shadow_texel);
    }
    return sum / 4;
}

// GGX, with Hammon's (2017) form of Smith's visibility. The sun's pi cancels the lobes' 1 / pi.
vec3 sunlight(Surface surface, vec3 to_eye, float cos_eye) {
    vec3 halfway = normalize(to_eye + to_sun);
    float cos_sun = max(dot(surface.normal, to_sun), 0);
    float alpha = square(surface.roughness);
    float density = square(alpha / (square(dot(surface.normal, halfway)) * (square(alpha) - 1) + 1));
    float visibility = 0.5 / mix(2 * cos_sun * cos_eye, cos_sun + cos_eye, alpha);
    vec3 fresnel = mix(surface.specular, vec3(1), fifth_power(1 - dot(to_eye, halfway)));
    return mix(surface.diffuse, vec3(density * visibility), fresnel) * cos_sun;
}

// One look-up in a mip-mapped cube, weighted by a Fresnel term that flattens with roughness.
vec3 skylight(Surface surface, vec3 to_eye, float cos_eye) {
    vec3 grazing = max(vec3(1 - surface.roughness), surface.specular);
    vec3 fresnel = mix(surface.specular, grazing, fifth_power(1 - cos_eye));
    vec3 reflected = textureLod(sky, reflect(-to_eye, surface.normal), surface.roughness * sky_levels).rgb;
    vec3 scattered = sky_at_horizon + sky_gradient * surface.normal.y * (2.0 / 3);
    vec3 light = mix(surface.diffuse * scattered, reflected, fresnel);
#ifdef OCCLUSION_MAP
    light *= texture(occlusion_map, surface_uv).r;
#endif
    return light;
}

vec3 emission() {
#ifdef EMISSION_MAP
    return material.emission * texture(emission_map, surface_uv).rgb;
#else
    return material.emission;
#endif
}

// The Khronos PBR Neutral tone curve.
vec3 neutral(vec3 color) {
    const float flare = 0.04, knee = 0.76, desaturation = 0.15;
    float darkest = min(min(min(color.r, color.g), color.b), 2 * flare);
    color -= darkest - square(darkest) / (4 * flare);
    float brightest = max(max(max(color.r, color.g), color.b), knee);  // Below the knee, what follows does nothing.
    float compressed = 1 - square(1 - knee) / (brightest + 1 - 2 * knee);
    return mix(vec3(compressed), color * (compressed / brightest), 1 / (1 + desaturation * (brightest - compressed)));
}

void main() {
    vec4 base_color = masked_base_color();
    Surface surface = surface_of(base_color.rgb);
    vec3 to_eye = normalize(eye - world_position);
    float cos_eye = clamp(dot(surface.normal, to_eye), 1e-3, 1);
    vec3 radiance = sunlight(surface, to_eye, cos_eye) * sun_visibility() + skylight(surface, to_eye, cos_eye);
    result = vec4(pow(neutral(radiance + emission()), vec3(1 / 2.2)), 1);
#ifdef ALPHA_BLEND
    result *= base_color.a;
#endif
}
