#version 330 core
uniform uint seed;
out vec4 color;
uint scramble(uint h) {
    h = (h ^ h >> 15u) * 0x2c1b3c6du;
    return (h ^ h >> 13u) * 0x297a2d39u + ~h;
}
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    uint h = scramble(uint(p.x) + scramble(uint(p.y) ^ seed));
    int s = int(h) >> (p.x & 15);
    uint quotient = h / uint(p.y + 1) + h % uint(p.x + 3) + min(h, seed) + clamp(h, 5u, 0x90000000u);
    int mixed = s / (p.x - 1000) + abs(s) % 77 + sign(s) + max(s, p.y) + (s << 3 | p.x);
    float one_to_two = uintBitsToFloat(h >> 9u | floatBitsToUint(1.0));
    color = vec4(vec3(h >> 24u, quotient & 255u, mixed & 255) / 255.0, one_to_two - 1.0);
}
