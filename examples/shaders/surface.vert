#version 330 core
// Places a model, and hands its surface on. It does what tondo does without --vertex.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texture_coordinates;

uniform mat4 model, view, projection;
uniform mat3 normal_matrix;

out vec3 world_position;
out vec3 world_normal;
out vec2 uv;

void main() {
    world_position = vec3(model * vec4(position, 1.0));
    world_normal = normalize(normal_matrix * normal);
    uv = texture_coordinates;
    gl_Position = projection * view * vec4(world_position, 1.0);
}
