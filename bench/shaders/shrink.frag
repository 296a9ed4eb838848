layout(binding = 7) uniform sampler2D picture;

in vec2 uv;
out vec4 result;

// At half the size, one bilinear look-up is the mean of four pixels.
void main() { result = texture(picture, uv); }
