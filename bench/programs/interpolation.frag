#version 330 core
in vec4 smooth_paint;
flat in vec4 flat_paint;
noperspective in vec4 screen_paint;
out vec4 color;
void main() {
    float side = gl_FrontFacing ? 1.0 : 0.5;
    color = vec4(smooth_paint.r, flat_paint.g, screen_paint.b * side, fract(gl_FragCoord.z + float(gl_PrimitiveID) / 7.0));
}
