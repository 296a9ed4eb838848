#version 330 core
// The first pass of a bloom: keeps the light above a threshold.
//
//     tondo render ../gallery.toml --post bright.frag --post blur.frag --post blur.frag --post glow.frag -o bloom.png

in vec2 uv;
uniform sampler2D linear;  // Radiance, before the tone curve.
uniform float threshold = 1.0;
out vec4 bright;

void main() { bright = vec4(max(texture(linear, uv).rgb - threshold, 0.0), 1.0); }
