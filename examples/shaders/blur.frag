#version 330 core
// A Gaussian blur of the pass before, along x and y by turns. Use it twice.

in vec2 uv;
uniform sampler2D color;
uniform int pass_index;
uniform int radius = 24;  // In pixels.
out vec4 blurred;

void main() {
    vec2 pixel = (pass_index % 2 == 0 ? vec2(1, 0) : vec2(0, 1)) / vec2(textureSize(color, 0));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -radius; i <= radius; ++i) {
        float weight = exp(-4.0 * float(i * i) / float(radius * radius + 1));
        sum += weight * texture(color, uv + float(i) * pixel);
        total += weight;
    }
    blurred = sum / total;
}
