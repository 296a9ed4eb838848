#version 330 core
in vec2 uv;
uniform mat4 base;
uniform mat2x3 tall;
out vec4 color;
void main() {
    mat4 m = base + outerProduct(vec4(uv, 0.3, 0.1), vec4(0.2, uv.yx, 0.4));
    mat3 upper = mat3(m);
    mat2 small = transpose(tall) * upper * tall;
    small[int(uv.x * 2.0)][int(uv.y * 2.0)] += 0.5;
    vec4 a = inverse(m) * vec4(uv, 1, 1) + vec4(uv, 0, 1) * matrixCompMult(m, m) / 8.0;
    vec3 b = inverse(upper)[int(uv.x * 3.0)] * determinant(upper) / 4.0;
    color = 0.5 + 0.4 * sin(a + vec4(b, determinant(m)) + vec4(inverse(small + mat2(3.0)) * uv, small[0].y, determinant(small)));
}
