#version 330 core
in vec2 uv;
uniform sampler2D picture;
out vec4 color;
void main() { color = texture(picture, uv * 3.0 - 1.0); }
