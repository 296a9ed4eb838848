#version 330 core
// The last pass of a bloom: screens the blurred light over the picture.

in vec2 uv;
uniform sampler2D original, blurred;
uniform float strength = 1.5;
out vec4 color;

void main() {
    vec4 picture = texture(original, uv);
    vec3 glow = 1.0 - exp(-strength * texture(blurred, uv).rgb);
    color = vec4(mix(picture.rgb, vec3(1.0), glow), picture.a);
}
