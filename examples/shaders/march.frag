#version 330 core
// Sphere tracing (Hart 1996) of a ring and a ball that melt together over a floor. It ignores the scene.
//
//     tondo render ../gallery.toml --post march.frag -o march.png

uniform vec2 resolution;
uniform float time;
out vec4 color;

float smooth_min(float a, float b) {
    float overlap = max(0.5 - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / 2.0;
}

float distance_to_scene(vec3 p) {
    float ring = length(vec2(length(p.xz) - 1.0, p.y - 0.1 * sin(3.0 * p.x + time))) - 0.3;
    float ball = length(p - vec3(0.3, 0.5, 0.0)) - 0.6;
    return min(smooth_min(ring, ball), p.y + 0.5);
}

vec3 normal_at(vec3 p) {
    const vec2 e = vec2(0.01, 0.0);
    return normalize(vec3(distance_to_scene(p + e.xyy), distance_to_scene(p + e.yxy), distance_to_scene(p + e.yyx)) -
                     distance_to_scene(p));
}

float light_reaching(vec3 p, vec3 to_light) {
    float light = 1.0;
    for (float t = 0.1; t < 2.45; t += 0.1) light = min(light, 6.0 * distance_to_scene(p + t * to_light) / t);
    return max(light, 0.0);
}

void main() {
    const vec3 origin = vec3(0.0, 2.2, 3.2);
    const vec3 to_light = normalize(vec3(-0.6, 0.8, 0.3));
    const vec3 forward = normalize(-origin);
    vec2 screen = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
    vec3 ray = normalize(2.2 * forward + vec3(screen.x, 0, 0) + screen.y * cross(vec3(1, 0, 0), forward));

    float t = 0.0;
    for (int i = 0; i < 96; ++i) {
        float free = distance_to_scene(origin + t * ray);
        if (free < 0.0005 || t > 30.0) break;
        t += free;
    }
    vec3 p = origin + t * ray;
    vec3 normal = normal_at(p);
    vec3 albedo = p.y < -0.49 ? vec3(0.5) : 0.5 + 0.4 * cos(vec3(0, 2, 4) + 2.0 * p.x);
    float sun = max(dot(normal, to_light), 0.0) * light_reaching(p, to_light);
    vec3 radiance = mix(vec3(0.5, 0.6, 0.8), albedo * (0.15 + sun), exp(-0.002 * t * t));
    color = vec4(pow(radiance, vec3(1.0 / 2.2)), 1.0);
}
