#version 330 core
// Each point becomes a fan of its own number of blades.
layout(points) in;
layout(triangle_strip, max_vertices = 24) out;
in vec4 smooth_paint[];
flat out vec3 shade;
void corner(float angle, float reach) {
    gl_Position = gl_in[0].gl_Position + reach * vec4(cos(angle), sin(angle), 0.0, 0.0);
    shade = smooth_paint[0].rgb * (1.0 - angle / 12.0);
    EmitVertex();
}
void main() {
    int blades = gl_PrimitiveIDIn % 8;
    for (int i = 0; i < blades; ++i) {
        float angle = 6.28 * float(i) / float(blades);
        corner(angle, 0.0);
        corner(angle + 0.1, 0.2);
        corner(angle + 0.6, 0.15);
        EndPrimitive();
    }
}
