out vec2 uv;

// One triangle that covers the picture.
void main() {
    uv = 2 * vec2(gl_VertexID % 2, gl_VertexID / 2);
    gl_Position = vec4(2 * uv - 1, 0, 1);
}
