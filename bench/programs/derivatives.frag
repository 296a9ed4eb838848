#version 330 core
in vec3 world_position;
in vec2 uv;
out vec4 color;
void main() {
    vec3 facet = normalize(cross(dFdx(world_position), dFdy(world_position)));
    float to_line = abs(fract(uv.y * 6.0) - 0.5) / (fwidth(uv.y * 6.0) + 0.1);
    color = vec4((facet * 0.5 + 0.5) * min(0.3 + to_line / 3.0, 1.0), 1.0);
}
