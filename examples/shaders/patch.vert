#version 330 core
// Hands vertices to a geometry shader in world space.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texture_coordinates;

uniform mat4 model;
uniform mat3 normal_matrix;

out Corner {
    vec3 position;
    vec3 normal;
    vec2 uv;
} corner;

void main() {
    corner.position = vec3(model * vec4(position, 1.0));
    corner.normal = normalize(normal_matrix * normal);
    corner.uv = texture_coordinates;
}
