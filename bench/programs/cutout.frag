#version 330 core
in vec2 uv;
uniform sampler2D picture;
out vec4 color;
void main() {
    color = texture(picture, uv);
    if (sin(uv.x * 60.0) * sin(uv.y * 30.0) > 0.1) discard;
    color.a = gl_FrontFacing ? 1.0 : 0.6;
}
