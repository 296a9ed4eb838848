#version 330 core
layout(location = 0) in vec4 position;
layout(location = 4) in vec4 paint;
out vec4 smooth_paint;
flat out vec4 flat_paint;
noperspective out vec4 screen_paint;
void main() {
    smooth_paint = flat_paint = screen_paint = paint;
    gl_Position = position;
    gl_PointSize = 4.0 + 20.0 * paint.a;
}
