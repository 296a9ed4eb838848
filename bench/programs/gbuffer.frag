#version 330 core
in vec3 world_position, world_normal;
in vec2 uv;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out ivec4 cell;
void main() {
    albedo = vec4(uv.y, 0.5, 1.0 - uv.y, 1.0);
    normal = vec4(normalize(world_normal), 0.0);
    cell = ivec4(floor(world_position * 3.0 + 0.4), 1);
}
