#include "render/scene_file.hpp"

#include <algorithm>

#include "base/loose_paths.hpp"
#include "formats/model_file.hpp"
#include "math/vectors.hpp"
#include "render/cameras.hpp"
#include "render/models.hpp"
#include "render/option_table.hpp"
#include "render/scene_file_formulas.hpp"
#include "render/scene_file_materials.hpp"
#include "scene/shapes.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;

enum class ShapeType : std::uint8_t { sphere, box, plane, disc, cylinder, cone, torus, knot, implicit, parametric };
constexpr std::string_view names_of(ShapeType /*type*/) {
    return "sphere|box|plane|disc|cylinder|cone|torus|knot|implicit|parametric";
}

/// A file that the option reads is sought as a model is.
Setting setting_of(const OptionEntry& option, const std::string& value, const fs::path& folder) {
    const bool reads_file = option.form().ends_with("FILE") && fs::path(value).has_extension() &&
                            option.name != "id_names" && option.name != "records";
    const fs::path found = reads_file ? LooseFinder().named_in(folder, value) : folder / value;
    return found == folder / value ? Setting{std::string(option.name), value, folder}
                                   : Setting{std::string(option.name), found.string()};
}

/// Sets those of the `wanted` options that the table has, and returns them as they were written.
std::vector<Setting> read_options(TomlTable& table, std::span<const OptionEntry> wanted, const fs::path& folder,
                                  Options& options) {
    std::vector<Setting> settings;
    for (const OptionEntry& option : wanted) {
        const std::optional<std::string> value = table.spell(option.name, option.is_boolean);
        if (!value) continue;
        if (option.declaration.group == "Workers")
            table.refuse(option.name, "a scene file does not choose who renders it: give it as a flag");
        for (const Setting& earlier : settings) {
            if (!option.contradicts(find_option(earlier.name))) continue;
            table.refuse(option.name, "it contradicts '" + earlier.name + "': give one of them");
        }
        settings.push_back(setting_of(option, *value, folder));
        table.blaming(option.name, [&] {
            option.set(settings.back(), options);
            validate(options);
        });
    }
    return settings;
}

Transform read_rotation(TomlTable& table) {
    const auto numbers = table.get<std::vector<double>>("rotation", {0, 0, 0}, Range::coordinates());
    if (numbers.size() == 3) {
        return Transform::rotation({0, 0, 1}, numbers[2]) * Transform::rotation({0, 1, 0}, numbers[1]) *
               Transform::rotation({1, 0, 0}, numbers[0]);
    }
    if (numbers.size() != 4 || std::ranges::count(numbers, 0.0) == 4) {
        table.refuse("rotation", "expected three angles, or a quaternion of four numbers");
    }
    return Transform::from_parts({}, {numbers[0], numbers[1], numbers[2], numbers[3]}, {1, 1, 1});
}

/// `up` is the axis of the file along which the shape will stand.
Primitive make_shape(TomlTable& table, ShapeType type, Axis up) {
    constexpr Range positive = Range::above(0);
    const auto size = [&](std::string_view key, double fallback, const Range& range = Range::above(0)) {
        return static_cast<float>(table.get(key, fallback, range));
    };
    if (type == ShapeType::plane) {
        const std::vector<double> sides = table.numbers("size", 2, 1, positive);
        return make_plane(convert<float>(Vec2d{sides[0], sides[1]}));
    }

    if (type == ShapeType::implicit) return read_implicit(table);
    if (type == ShapeType::parametric) return read_parametric(table);

    const std::optional<int> chosen_segments = table.find<int>("segments", Range::between(3, 4096));
    const int segments = chosen_segments.value_or(default_segments);
    if (type == ShapeType::box) {
        const std::vector<double> sides = table.numbers("size", 3, 1, positive);
        const Vec3d turned = rotation_between(Axis::y, up).inverse().vector({sides[0], sides[1], sides[2]});
        const float rounding = size("rounding", 0, Range::between(0, std::ranges::min(sides) / 2));
        return make_box(convert<float>(absolute(turned)), rounding, segments);
    }

    const float radius = size("radius", 1);
    if (type == ShapeType::sphere) {
        Primitive sphere = make_sphere(radius, segments);
        if (!chosen_segments) sphere.exact = ExactSphere{radius};
        return sphere;
    }
    if (type == ShapeType::disc) return make_disc(radius, segments);
    if (type == ShapeType::cylinder) return make_cylinder(radius, size("height", 2), segments);
    if (type == ShapeType::cone) return make_cone(radius, size("height", 2), segments);
    if (type == ShapeType::torus) return make_torus(radius, size("tube_radius", 0.25), segments);
    const float tube_radius = size("tube_radius", 0.15);
    const int turns = table.get("turns", 2, Range::between(1, 32));
    const int loops = table.get("loops", 3, Range::between(1, 32));
    return make_knot(radius, tube_radius, turns, loops, segments);
}

class SceneFileReader {
public:
    SceneFileReader(TomlTable& root, SceneFile& file) : file_(file), scene_(file.scene), materials_(root, file) {}

    void add_model(TomlTable& table) {
        const fs::path path = LooseFinder().named_in(file_.path.parent_path(), table.require<fs::path>("file"));
        file_.models.push_back({
            .source = {path, table.find<ModelFormat>("format"), table.spell("scene", false).value_or(""),
                       table.spell("variant", false).value_or("")},
            .up = table.find<Axis>("up"),
            .placement = read_placement(table, model_name(path)),
            .place = table.place("file"),
        });
        table.finish();
    }

    void add_shape(TomlTable& table) {
        const auto type = table.require<ShapeType>("type");
        const Placing placement = read_placement(table, spell(type));
        Primitive shape = make_shape(table, type, scene_.up);
        table.finish();

        shape.material = placement.material;
        // Formulas are in the file's own axes.
        const Axis axis = type == ShapeType::implicit || type == ShapeType::parametric ? scene_.up : Axis::y;
        scene_.nodes.push_back({.name = placement.name,
                                .matrix = placement.file_from_model * rotation_between(axis, scene_.up),
                                .mesh = static_cast<int>(scene_.meshes.size()),
                                .id = placement.id});
        scene_.meshes.emplace_back(placement.name).primitives.push_back(std::move(shape));
    }

    void add_light(TomlTable& table) {
        Light light{.name = table.get<std::string>("name", ""), .type = table.get("type", LightType::point)};
        const auto position = table.require<Vec3d>("position", Range::coordinates());
        const auto target = table.get("target", Vec3d{}, Range::coordinates());
        light.color = table.get("color", Color{light.color}).rgb;
        light.intensity = table.get("intensity", light.intensity, Range::amount());
        if (light.type == LightType::directional) {
            light.angle = table.get("angle", light.angle, Range::between(0, 90));
        } else if (light.type == LightType::area) {
            const std::vector<double> sides = table.numbers("size", 2, 1, Range::above(0));
            light.size = {sides[0], sides[1]};
        } else {
            light.range = table.get("range", light.range, Range::above(0));
            light.radius = table.get("radius", light.radius, Range::amount());
        }
        if (light.type == LightType::spot) {
            light.outer_angle = table.get("outer_angle", light.outer_angle, Range::between(0.001, 90));
            light.inner_angle = table.get("inner_angle", light.inner_angle, Range::between(0, light.outer_angle));
        }
        table.finish();

        const Transform frame = light.type == LightType::point ? Transform::translation(position)
                                                               : aim(table, position, target, direction_of(scene_.up));
        scene_.nodes.push_back({.name = light.name, .matrix = frame, .light = static_cast<int>(scene_.lights.size())});
        scene_.lights.push_back(std::move(light));
    }

    void add_camera(TomlTable& table) {
        const auto name = table.get<std::string>("name", "");
        const auto eye = table.require<Vec3d>("eye", Range::coordinates());
        const auto target = table.get("target", Vec3d{}, Range::coordinates());
        const auto up = table.get("up", direction_of(scene_.up), Range::direction());
        Options lens;
        read_options(table, std::array{find_option("fov"), find_option("ortho"), find_option("intrinsics")}, {}, lens);
        table.finish();

        scene_.nodes.push_back(
            {.name = name, .matrix = aim(table, eye, target, up), .camera = static_cast<int>(scene_.cameras.size())});
        scene_.cameras.push_back({name, chosen_projection(lens).value_or(Perspective{})});
    }

private:
    static Transform aim(const TomlTable& table, const Vec3d& from, const Vec3d& target, const Vec3d& up) {
        if (length(from - target) == 0) table.refuse("target", "it must be apart from where it is seen from");
        return Transform::look_at(from, target, up);
    }

    Placing read_placement(TomlTable& table, const std::string& default_name) {
        const auto position = table.get("position", Vec3d{}, Range::coordinates());
        const Transform rotation = read_rotation(table);
        const std::vector<double> scale = table.numbers("scale", 3, 1, Range::coordinates());
        const Transform scaling{{scale[0], 0, 0}, {0, scale[1], 0}, {0, 0, scale[2]}};
        return {
            .name = table.get("name", default_name),
            .file_from_model = Transform::translation(position) * rotation * scaling,
            .material = materials_.material_of(table),
            .id = static_cast<std::uint32_t>(table.get("id", 0, Range::above(0))),
        };
    }

    SceneFile& file_;
    Scene& scene_;
    MaterialLibrary materials_;
};

}  // namespace

SceneFile read_scene_file(const fs::path& path) {
    TomlTable root = TomlTable::open(path);
    if (const int version = root.get("version", format_version, Range::above(0)); version > format_version) {
        root.refuse("version", "the file is of version " + spell(version) + ", and this tondo reads up to version " +
                                   spell(format_version) + ": use a newer one");
    }

    SceneFile file{.path = path};
    Options options;
    file.settings = read_options(root, option_table(), path.parent_path(), options);
    file.scene.up = options.input_up.value_or(options.world_up);

    SceneFileReader reader(root, file);
    std::vector<TomlTable> cameras = root.tables("cameras");
    std::vector<TomlTable> lights = root.tables("lights");
    std::vector<TomlTable> shapes = root.tables("shapes");
    std::vector<TomlTable> models = root.tables("models");
    root.finish();
    for (TomlTable& table : cameras) reader.add_camera(table);
    for (TomlTable& table : lights) reader.add_light(table);
    for (TomlTable& table : shapes) reader.add_shape(table);
    for (TomlTable& table : models) reader.add_model(table);
    return file;
}

}  // namespace tondo
