#version 330 core
in vec3 world_position, world_normal;
uniform samplerCube sky;
uniform vec3 eye;
out vec4 color;
void main() { color = textureLod(sky, reflect(world_position - eye, normalize(world_normal)), 0.0); }
