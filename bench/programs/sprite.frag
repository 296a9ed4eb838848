#version 330 core
flat in vec4 flat_paint;
out vec4 color;
void main() {
    vec2 offset = gl_PointCoord * 2.0 - 1.0;
    float height2 = 1.0 - dot(offset, offset);
    if (height2 < 0.1) discard;
    color = vec4(flat_paint.rg * height2, gl_PointCoord.x, 1.0);
    gl_FragDepth = gl_FragCoord.z - 0.2 * sqrt(height2);
}
