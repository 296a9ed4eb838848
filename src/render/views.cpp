#include "render/views.hpp"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "render/cameras.hpp"
#include "render/values.hpp"

namespace tondo {
namespace {

namespace json = simdjson::ondemand;

/// Calls `read(key, value)` for each member that is not null, and names the key in any error.
template <class Read>
void for_each_member(json::object object, const Read& read) {
    for (json::field field : object) {
        const std::string_view key = field.unescaped_key();
        if (!field.value().is_null()) within(key, [&] { read(key, field.value()); });
    }
}

void expect(json::value& value, json::json_type type, std::string_view what) {
    if (value.type() != type) fail("expected {}", what);
}

json::object read_object(json::value value) {
    expect(value, json::json_type::object, "an object");
    return value.get_object();
}

json::array read_list(json::value value) {
    expect(value, json::json_type::array, "a list");
    return value.get_array();
}

double read_number(json::value value, const Range& range) {
    expect(value, json::json_type::number, "a number");
    const double number = value.get_double();
    check(number, range);
    return number;
}

std::vector<double> read_numbers(json::value value, std::size_t count) {
    std::vector<double> numbers;
    for (json::value element : read_list(value)) numbers.push_back(read_number(element, Range::coordinates()));
    if (numbers.size() != count) fail("expected {} numbers, not {}", count, numbers.size());
    return numbers;
}

Vec3d read_vector(json::value value, const Range& range) {
    const std::vector<double> numbers = read_numbers(value, 3);
    const Vec3d vector{numbers[0], numbers[1], numbers[2]};
    check(vector, range);
    return vector;
}

Camera read_look_at(json::value view, const Options& options) {
    constexpr std::array<std::string_view, 4> keys{"eye", "target", "up", "fov"};
    std::optional<Vec3d> eye;
    std::optional<Vec3d> target;
    Vec3d up = chosen_up(options);
    Perspective lens;
    for_each_member(read_object(view), [&](std::string_view key, json::value value) {
        if (key == "eye") {
            eye = read_vector(value, Range::coordinates());
        } else if (key == "target") {
            target = read_vector(value, Range::coordinates());
        } else if (key == "up") {
            up = read_vector(value, Range::direction());
        } else if (key == "fov") {
            lens.fov = read_number(value, Range::inside(0, 180));
        } else if (edit_distance(lower_case(key), nearest_word(key, keys)) <= 1) {
            // Other programs may keep their own keys here, but a slip must not pass for one.
            throw Error(unknown_word("key", key, keys));
        }
    });
    if (!eye || !target) fail("a view needs 'eye' and 'target'");
    if (length(*eye - *target) == 0) fail("'eye' and 'target' are the same point");
    return Camera::look_at(*eye, *target, lens, up);
}

/// What a transforms.json says of a lens along one axis of the picture, in the pixels of the file's own pictures.
struct NerfAxis {
    std::optional<double> pixels;
    std::optional<double> focal_length;
    std::optional<double> angle;   ///< The field of view, in radians.
    std::optional<double> centre;  ///< From the edge of the picture.

    void inherit(const NerfAxis& shared, bool with_focus) {
        if (!pixels) pixels = shared.pixels;
        if (!centre) centre = shared.centre;
        if (!with_focus) return;
        focal_length = shared.focal_length;
        angle = shared.angle;
    }
    std::optional<double> focus(double side) const {
        if (focal_length || !angle) return focal_length;
        return side / 2 / std::tan(*angle / 2);
    }
};

struct NerfLens {
    NerfAxis x;
    NerfAxis y;

    /// Ignores keys that are not about the lens.
    void read(std::string_view key, json::value value) {
        NerfAxis& axis = key.ends_with('y') || key == "h" ? y : x;
        if (key == "w" || key == "h") {
            axis.pixels = read_number(value, Range::between(1, limits::picture_side));
        } else if (key == "fl_x" || key == "fl_y") {
            axis.focal_length = read_number(value, Range::above(0));
        } else if (key == "camera_angle_x" || key == "camera_angle_y") {
            axis.angle = read_number(value, Range::inside(0, std::numbers::pi));
        } else if (key == "cx" || key == "cy") {
            axis.centre = read_number(value, Range::coordinates());
        } else if (key == "camera_model") {
            expect(value, json::json_type::string, "a string");
            const std::string_view model = value.get_string();
            if (model.find("FISHEYE") != std::string_view::npos || model == "EQUIRECTANGULAR") {
                fail("{} is not a pinhole camera", model);
            }
        }
    }

    bool has_focus() const { return x.focal_length || x.angle || y.focal_length || y.angle; }

    /// A frame's own values stand before those that all frames share.
    void inherit(const NerfLens& shared) {
        const bool with_focus = !has_focus();
        x.inherit(shared.x, with_focus);
        y.inherit(shared.y, with_focus);
    }

    /// At another size, the horizontal field of view and the shape of the pixels stay as they are.
    Projection projection(Size size) const {
        const double width = x.pixels.value_or(size.width);
        const double scale = size.width / width;
        const double height = y.pixels.value_or(size.height / scale);
        const std::optional<double> fx = x.focus(width);
        const std::optional<double> fy = y.focus(height);
        return Intrinsics{.fx = fx.value_or(fy.value_or(0)) * scale,
                          .fy = fy.value_or(fx.value_or(0)) * scale,
                          .cx = x.centre.value_or(width / 2) * scale - 0.5,
                          .cy = (y.centre.value_or(height / 2) - height / 2) * scale + size.height / 2.0 - 0.5};
    }
};

struct NerfFrame {
    Transform world_from_camera;
    NerfLens lens;
};

/// Three or four rows of four numbers. The camera's axes are OpenGL's, as ours are.
Transform read_matrix(json::value value) {
    std::vector<std::vector<double>> rows;
    for (json::value row : read_list(value)) rows.push_back(read_numbers(row, 4));
    if (rows.size() != 3 && rows.size() != 4) fail("expected 4 rows, not {}", rows.size());
    const auto column = [&](int index) { return Vec3d{rows[0][index], rows[1][index], rows[2][index]}; };
    const Transform matrix{column(0), column(1), column(2), column(3)};
    if (!(matrix.determinant() > 0)) fail("the matrix flattens or mirrors, so it is no camera's pose");
    return matrix;
}

NerfFrame read_frame(json::value frame) {
    std::optional<Transform> matrix;
    NerfLens lens;
    for_each_member(read_object(frame), [&](std::string_view key, json::value value) {
        if (key == "transform_matrix") matrix = read_matrix(value);
        lens.read(key, value);
    });
    if (!matrix) fail("a frame needs 'transform_matrix'");
    return {*matrix, lens};
}

std::vector<NerfFrame> read_frames(json::object file) {
    std::vector<NerfFrame> frames;
    NerfLens shared;
    for_each_member(file, [&](std::string_view key, json::value value) {
        shared.read(key, value);
        if (key != "frames") return;
        for (json::value frame : read_list(value)) frames.push_back(read_frame(frame));
    });
    for (NerfFrame& frame : frames) frame.lens.inherit(shared);
    return frames;
}

/// A file's views as it gives them. One of the two lists is empty.
struct ViewsFile {
    std::vector<Camera> look_ats;
    std::vector<NerfFrame> frames;
};

ViewsFile parse_views(const Options& options) {
    const simdjson::padded_string text(as_text(read_file(options.views).bytes));
    json::parser parser;
    json::document document;
    if (const simdjson::error_code problem = parser.iterate(text).get(document)) {
        fail("{}: not valid JSON: {}", options.views.string(), simdjson::error_message(problem));
    }
    const auto place = [&] {
        const char* reached = text.data() + text.size();
        std::ignore = document.current_location().get(reached);
        return std::format("{}:{}", options.views.string(), 1 + std::count(text.data(), reached, '\n'));
    };

    try {
        ViewsFile file;
        if (document.type() == json::json_type::object) {
            file.frames = read_frames(document.get_object());
        } else {
            for (json::value view : document.get_array()) file.look_ats.push_back(read_look_at(view, options));
        }
        if (!document.at_end()) fail("there is more text after the views");
        return file;
    } catch (const Error& error) {
        fail("{}: {}", place(), error.what());
    } catch (const simdjson::simdjson_error& error) {
        fail("{}: not valid JSON for views: {}", place(), error.what());
    }
}

}  // namespace

Views read_views(const Options& options, ViewSize size) {
    ViewsFile file = parse_views(options);
    const std::optional<Projection> chosen = chosen_projection(options);
    Views views{std::move(file.look_ats), options.size};
    for (Camera& camera : views.cameras) camera.projection = chosen.value_or(camera.projection);

    for (const auto& [world_from_camera, lens] : file.frames) {
        if (size == ViewSize::from_file && views.cameras.empty() && lens.x.pixels && lens.y.pixels) {
            views.size = {static_cast<int>(*lens.x.pixels), static_cast<int>(*lens.y.pixels)};
        }
        if (!chosen && !lens.has_focus()) {
            fail("{}: frame {} has no 'camera_angle_x' or 'fl_x'", options.views.string(), views.cameras.size());
        }
        views.cameras.push_back({world_from_camera, chosen ? *chosen : lens.projection(views.size)});
    }
    if (views.cameras.empty()) {
        fail("{}: no views: expected a list of them, or an object with 'frames'", options.views.string());
    }
    return views;
}

}  // namespace tondo
