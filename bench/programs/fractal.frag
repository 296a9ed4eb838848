#version 330 core
// The Julia set of a number, coloured by a smoothed count of steps.
in vec2 uv;
uniform vec2 constant;
out vec4 color;
void main() {
    vec2 z = (uv - 0.5) * vec2(3.2, 2.2);
    int steps = 0;
    for (; steps < 48 && dot(z, z) < 256.0; ++steps) z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + constant;
    float count = float(steps) - log2(log2(max(dot(z, z), 2.0)));
    color = vec4(steps == 48 ? vec3(0.0) : 0.5 + 0.5 * cos(0.2 * count + vec3(0, 1, 2)), 1.0);
}
