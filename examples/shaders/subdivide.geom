#version 330 core
// Cuts each triangle into as many as 36, and rounds them off by Phong tessellation (Boubekeur and Alexa 2008).
//
//     tondo render model.glb --vertex patch.vert --geometry subdivide.geom --fragment lit.frag -o round.png

layout(triangles) in;
layout(triangle_strip, max_vertices = 48) out;

in Corner {
    vec3 position;
    vec3 normal;
    vec2 uv;
} corners[];

uniform mat4 view, projection;
uniform int cuts = 4;  // Along each edge: 1 to 6.
uniform float roundness = 0.75;

out vec3 world_position;
out vec3 world_normal;
out vec2 uv;

void emit(int row, int column) {
    vec3 weights = vec3(cuts - row - column, row, column) / float(cuts);
    vec3 on_triangle = mat3(corners[0].position, corners[1].position, corners[2].position) * weights;
    world_position = on_triangle;
    world_normal = vec3(0.0);
    uv = vec2(0.0);
    for (int i = 0; i < 3; ++i) {
        float below_tangent_plane = dot(corners[i].position - on_triangle, corners[i].normal);
        world_position += roundness * weights[i] * below_tangent_plane * corners[i].normal;
        world_normal += weights[i] * corners[i].normal;
        uv += weights[i] * corners[i].uv;
    }
    gl_Position = projection * view * vec4(world_position, 1.0);
    EmitVertex();
}

void main() {
    for (int row = 0; row < cuts; ++row) {
        for (int column = 0; column < cuts - row; ++column) {
            emit(row, column);
            emit(row + 1, column);
        }
        emit(row, cuts - row);
        EndPrimitive();
    }
}
