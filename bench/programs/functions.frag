#version 330 core
// One band for each family of built-in functions.
in vec2 uv;
out vec4 color;
void main() {
    float x = uv.x * 2.0 - 1.0, y = fract(uv.y * 12.0) * 2.0 - 1.0;
    vec3 v = vec3(x, y, 0.6), n = normalize(vec3(0.3, 0.5, -0.8));
    vec4 c;
    float whole;
    switch (int(uv.y * 12.0)) {
    case 0: c = vec4(sin(20.0 * x), cos(300.0 * y + x), tan(x), sin(radians(degrees(y)))); break;
    case 1: c = vec4(asin(x), acos(y) - 1.5, atan(8.0 * x), atan(y, x) / 3.2) * 0.6; break;
    case 2: c = vec4(sinh(x), cosh(y) - 1.5, tanh(4.0 * x), asinh(y)); break;
    case 3: c = vec4(acosh(x + 2.0) - 1.0, atanh(y * 0.7), exp(x) - 1.5, log(y + 1.5)); break;
    case 4: c = vec4(exp2(x) - 1.0, log2(y + 1.6), pow(uv.x, 2.0 + y), inversesqrt(x + 2.0) - sqrt(uv.x)); break;
    case 5: c = vec4(floor(x * 4.0), ceil(y * 4.0), round(x * 3.3), trunc(y * 3.7)) / 4.0; break;
    case 6: c = vec4(mod(x * 3.0, 0.7), modf(y * 2.5, whole), whole / 3.0, sign(x) * abs(y)); break;
    case 7: c = vec4(smoothstep(-0.5, 0.7, x), step(x, y), clamp(x * y * 3.0, -0.3, 0.6), mix(x, y, uv.x)); break;
    case 8: c = vec4(reflect(v, n), length(v) - distance(v, n)); break;
    case 9: c = vec4(refract(normalize(v), n, 1.3), dot(v, n)); break;
    case 10: c = vec4(faceforward(cross(v, n), v, n), roundEven(x * 5.0) / 5.0); break;
    default: c = vec4(mix(v, n, lessThan(v, n)), float(any(greaterThan(v.xy, vec2(0.5)))) - float(all(not(equal(v, n)))));
    }
    color = c * 0.5 + 0.5;
}
