#version 330 core
// A textured surface under a sun and a sky, with Blinn's highlight.
//
//     tondo render model.glb --fragment lit.frag --uniform shininess=80 -o lit.png

in vec3 world_position;
in vec3 world_normal;
in vec2 uv;

uniform sampler2D base_color_texture;
uniform vec4 base_color;
uniform vec3 eye, sun;
uniform float shininess = 40.0;

out vec4 color;

void main() {
    vec3 albedo = base_color.rgb * pow(texture(base_color_texture, uv).rgb, vec3(2.2));
    vec3 normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
    vec3 halfway = normalize(normalize(eye - world_position) + sun);

    vec3 sky = mix(vec3(0.05, 0.04, 0.03), vec3(0.2, 0.24, 0.3), normal.y * 0.5 + 0.5);
    float diffuse = max(dot(normal, sun), 0.0);
    float highlight = pow(max(dot(normal, halfway), 0.0), shininess) * diffuse;
    color = vec4(pow(albedo * (sky + diffuse) + 0.4 * highlight, vec3(1.0 / 2.2)), 1.0);
}
