#version 330 core
// Draws the edges of each triangle, and the normal at each of its corners.
//
//     tondo render model.glb --vertex patch.vert --geometry normals.geom --fragment tint.frag -o normals.png

layout(triangles) in;
layout(line_strip, max_vertices = 10) out;

in Corner {
    vec3 position;
    vec3 normal;
    vec2 uv;
} corners[];

uniform mat4 view, projection;
uniform float normal_length = 0.1;

out vec3 tint;

void emit(vec3 position, vec3 color) {
    gl_Position = projection * view * vec4(position, 1.0);
    tint = color;
    EmitVertex();
}

void main() {
    for (int i = 0; i < 4; ++i) emit(corners[i % 3].position, vec3(0.4));
    EndPrimitive();
    for (int i = 0; i < 3; ++i) {
        vec3 color = corners[i].normal * 0.5 + 0.5;
        emit(corners[i].position, color);
        emit(corners[i].position + normal_length * corners[i].normal, color);
        EndPrimitive();
    }
}
