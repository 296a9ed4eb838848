#version 330 core
layout(triangles) in;
layout(triangle_strip, max_vertices = 18) out;
out vec3 tint;
void main() {
    for (int face = 0; face < 6; ++face) {
        for (int i = 0; i < 3; ++i) {
            gl_Layer = face;
            gl_Position = gl_in[i].gl_Position;
            tint = vec3(float(face) / 5.0, 0.3 + 0.1 * gl_Position.xy);
            EmitVertex();
        }
        EndPrimitive();
    }
}
