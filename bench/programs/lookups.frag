#version 330 core
// One band for each texture function.
in vec2 uv;
uniform sampler2D picture;
out vec4 color;
vec4 through(sampler2D given, vec3 place) { return textureProj(given, place); }
void main() {
    vec2 at = uv * 1.5 - 0.25;
    ivec2 texel = ivec2(gl_FragCoord.xy) % textureSize(picture, 1);
    vec4 results[8] = vec4[](textureLod(picture, at, uv.x * 4.0), texture(picture, at * 4.0, 1.0),
                             textureGrad(picture, at, vec2(0.0625, 0.0), vec2(0.0, 0.01)),
                             textureOffset(picture, at, ivec2(3, -2)), texelFetch(picture, texel, 1),
                             texelFetchOffset(picture, texel, 0, ivec2(2, 1)), through(picture, vec3(at, 1.0 + uv.x)),
                             textureProjLodOffset(picture, vec4(at, 0.0, 2.0), 1.0, ivec2(1, 1)));
    color = results[int(uv.y * 8.0)];
}
