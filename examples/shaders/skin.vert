#version 330 core
// Linear blend skinning.
//
//     tondo render character.glb --time 0.5 --vertex skin.vert --fragment lit.frag -o posed.png

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texture_coordinates;
layout(location = 5) in ivec4 joints;
layout(location = 6) in vec4 weights;

uniform mat4 model, view, projection;
uniform mat4 joint_matrices[128];

out vec3 world_position;
out vec3 world_normal;
out vec2 uv;

void main() {
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; ++i) skin += weights[i] * joint_matrices[joints[i]];
    mat4 world_from_mesh = model * skin;

    world_position = vec3(world_from_mesh * vec4(position, 1.0));
    world_normal = normalize(transpose(inverse(mat3(world_from_mesh))) * normal);
    uv = texture_coordinates;
    gl_Position = projection * view * vec4(world_position, 1.0);
}
