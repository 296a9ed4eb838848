#version 330 core
// Inks the places where the depth jumps or the surface folds.
//
//     tondo render ../gallery.toml --post outline.frag -o inked.png

in vec2 uv;
uniform sampler2D color, depth, normal;
uniform vec2 resolution;
out vec4 inked;

float edge_along(vec2 offset) {
    float here = texture(depth, uv).r;
    float bend = texture(depth, uv - offset).r + texture(depth, uv + offset).r - 2.0 * here;
    float fold = distance(texture(normal, uv - offset).xyz, texture(normal, uv + offset).xyz);
    return max(smoothstep(0.002, 0.01, abs(bend) / max(here, 1e-6)), smoothstep(0.4, 0.8, fold));
}

void main() {
    float ink = max(edge_along(vec2(1, 0) / resolution), edge_along(vec2(0, 1) / resolution));
    inked = mix(texture(color, uv), vec4(0, 0, 0, 1), ink);
}
