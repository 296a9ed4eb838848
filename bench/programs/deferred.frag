#version 330 core
in vec2 uv;
uniform sampler2D albedo, normal, depth;
uniform isampler2D cell;
out vec4 color;
void main() {
    ivec4 place = texelFetch(cell, ivec2(gl_FragCoord.xy), 0);
    float checker = (place.x + place.y + place.z & 1) == 0 ? 1.0 : 0.6;
    float light = 0.2 + max(dot(texture(normal, uv).xyz, vec3(0.0, 0.6, 0.8)), 0.0);
    color = vec4(texture(albedo, uv).rgb * light * checker, texture(depth, uv).r);
}
