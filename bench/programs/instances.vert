#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 4) in vec4 paint;
layout(location = 8) in mat4 placement;
uniform mat4 view, projection;
uniform sampler2D heights;
out vec3 tint;
void main() {
    vec4 world = placement * vec4(position, 1.0);
    world.y += textureLod(heights, vec2(gl_InstanceID % 8, gl_InstanceID / 8) / 8.0 + 0.0625, 0.0).r * 0.3;
    tint = paint.rgb * (0.6 + 0.4 * normal.y);
    gl_Position = projection * view * world;
    gl_ClipDistance[0] = 0.9 - world.x - world.y;
}
