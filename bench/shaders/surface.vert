// HAS_ macros name a part's attributes. Outputs that the fragment shader does not read are dropped when linking.

uniform mat4 clip_from_world;

in vec3 position;
in vec3 normal;
out vec3 world_position;
out vec3 world_normal;
invariant gl_Position;  // The depth pre-pass must give the very same depths.

#ifdef HAS_UV
in vec2 uv;
out vec2 surface_uv;
#endif
#ifdef HAS_TANGENT
in vec4 tangent;
out vec4 world_tangent;
#endif
#ifdef HAS_COLOR
in vec4 color;
out vec4 surface_color;
#endif

void main() {
    gl_Position = clip_from_world * vec4(position, 1);
    world_position = position;
    world_normal = normal;
#ifdef HAS_UV
    surface_uv = uv;
#endif
#ifdef HAS_TANGENT
    world_tangent = tangent;
#endif
#ifdef HAS_COLOR
    surface_color = color;
#endif
}
