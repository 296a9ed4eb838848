#version 330 core
// Neighbouring pixels take different ways through every kind of jump.
uniform int rounds;
out vec4 color;
int calls = 0;
bool note(bool value) { ++calls; return value; }
int collatz(int n, out int peak) {
    peak = n;
    for (int steps = 0; steps < 60; ++steps) {
        if (n <= 1) return steps;
        if (n % 2 == 0) { n /= 2; continue; }
        n = 3 * n + 1;
        peak = max(peak, n);
    }
    return -1;
}
void sort(inout int values[6]) {
    for (int i = 1; i < values.length(); ++i) {
        int value = values[i], j = i;
        while (j > 0 && note(values[j - 1] > value)) { values[j] = values[j - 1]; --j; }
        values[j] = value;
    }
}
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    int peak, steps = collatz(p.x + p.y, peak);
    int values[6] = int[](p.x % 7, p.y % 5, steps & 7, 3, peak % 11, (p.x ^ p.y) % 9);
    sort(values);
    int sum = 0, last;
    for (last = 0; last < rounds; ++last) {
        switch ((p.x + last * p.y) % 6) {
        case 0: sum += 1;
        default: sum += 2; break;
        case 1: continue;
        case 4: if (p.y % 3 == 0) break;
        case 3: do { sum += 3; } while (sum % 4 != 0 && note(sum < 40));
        }
        if (sum > 25 || note(p.x % 13 == last)) break;
    }
    color = vec4(steps & 63, values[p.x % 6] * 5, sum + last * 3, calls) * 4.0 / 255.0;
    if (p.x % 5 == 0) return;
    color.g = p.y % 2 == 0 ? 1.0 - color.g : color.r;
}
