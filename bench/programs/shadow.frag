#version 330 core
in vec3 world_position, world_normal;
uniform sampler2DShadow shadow_map;
uniform mat4 map_from_world;
out vec4 color;
void main() {
    vec4 place = map_from_world * vec4(world_position + 0.05 * normalize(world_normal), 1.0);
    float light = 0.0;
    for (int i = -1; i <= 1; ++i) light += textureProj(shadow_map, place + vec4(i, i, 0, 0) * 0.004 * place.w) / 3.0;
    color = vec4(vec3(0.2 + 0.6 * light * max(normalize(world_normal).y, 0.0)), 1.0);
}
