#version 330 core
struct Light { vec3 position; float reach; vec3 color; bool is_on; };
in vec3 world_position, world_normal;
uniform Light lamps[2];
layout(std140) uniform Room {
    float gain;
    vec2 shift;
    layout(row_major) mat3 tone;
    float weights[3];
    Light ceiling[2];
} room;
out vec4 color;
vec3 from(Light light) {
    vec3 to_light = light.position - world_position;
    float falloff = max(1.0 - length(to_light) / light.reach, 0.0);
    return light.is_on ? light.color * falloff * max(dot(normalize(to_light), normalize(world_normal)), 0.0) : vec3(0);
}
void main() {
    const float ramp[4] = float[](0.0, 0.05, 0.1, 0.2);
    vec3 sum = vec3(room.shift, ramp[int(gl_FragCoord.x) / 8 % 4]);
    for (int i = 0; i < 2; ++i) sum += from(lamps[i]) + room.weights[i + 1] * from(room.ceiling[i]);
    color = vec4(room.tone * sum * room.gain, 1.0);
}
