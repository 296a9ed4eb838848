#include "render/scene_file_formulas.hpp"

#include "base/fail.hpp"
#include "scene/formula_shapes.hpp"

namespace tondo {
namespace {

MeshQuality read_quality(TomlTable& table) {
    return {.tolerance = table.find<double>("tolerance", Range::above(0)),
            .triangles = table.get("triangles", MeshQuality().triangles, Range::between(2048, 1 << 25))};
}

/// Each may be a formula, such as "2 * pi".
std::vector<double> read_constants(TomlTable& table, std::string_view key, std::string_view fallback) {
    const std::string text = table.spell(key, false).value_or(std::string(fallback));
    std::vector<double> values;
    table.blaming(key, [&] {
        for (const std::string_view part : split(text, ","))
            values.push_back(evaluate(parse_formula(part, ""), Vec3d{}));
        check(values, Range::coordinates());
    });
    return values;
}

Bounds read_bounds(TomlTable& table) {
    const std::vector<double> numbers = read_constants(table, "bounds", "2");
    Bounds bounds;
    if (numbers.size() == 6) {
        bounds = {{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}};
    } else if (numbers.size() == 1 || numbers.size() == 3) {
        const Vec3d reach{numbers.front(), numbers[numbers.size() / 2], numbers.back()};
        bounds = {-reach, reach};
    } else {
        table.refuse("bounds", "expected how far it reaches from 0 as one number or three, or six for two corners");
    }
    const Vec3d size = bounds.size();
    if (!(size.x > 0 && size.y > 0 && size.z > 0)) table.refuse("bounds", "the box is empty");
    return bounds;
}

Vec2d read_interval(TomlTable& table, std::string_view key) {
    const std::vector<double> ends = read_constants(table, key, "0, 1");
    if (ends.size() != 2 || ends[0] == ends[1]) table.refuse(key, R"(expected two ends, such as [0, "2 * pi"])");
    return {ends[0], ends[1]};
}

}  // namespace

Primitive read_implicit(TomlTable& table) {
    const ImplicitSurface surface{table.require<std::string>("formula"), read_bounds(table)};
    const MeshQuality quality = read_quality(table);
    table.finish();
    Primitive shape;
    table.blaming("formula", [&] { shape = make_implicit(surface, quality); });
    return shape;
}

Primitive read_parametric(TomlTable& table) {
    constexpr std::array<std::string_view, 3> keys{"x", "y", "z"};
    const std::array texts{table.require<std::string>(keys[0]), table.require<std::string>(keys[1]),
                           table.require<std::string>(keys[2])};
    ParametricSurface surface{.u = read_interval(table, "u"), .v = read_interval(table, "v")};
    const MeshQuality quality = read_quality(table);
    table.finish();
    for (int axis = 0; axis < 3; ++axis)
        table.blaming(keys[axis], [&] { surface.position[axis] = parse_formula(texts[axis], "uv"); });
    return within(table.place(), [&] { return make_parametric(surface, quality); });
}

}  // namespace tondo
