// A paint whose colour shifts as the light and the eye move apart.

uniform vec3 rim_color = vec3(1.0);

vec3 reflectance(vec3 to_light, vec3 to_eye, vec3 normal) {
    float facing = sqrt(max(dot(normal, to_light), 0.0) * max(dot(normal, to_eye), 0.0));
    float gloss = pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 60.0);
    return mix(rim_color, base_color, smoothstep(0.3, 0.85, facing)) / 3.14159 + 0.15 * gloss;
}
