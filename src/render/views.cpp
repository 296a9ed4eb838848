#include "render/views.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/unicode.hpp"
#include "formats/json.hpp"
#include "render/cameras.hpp"
#include "render/values.hpp"

namespace tondo {
namespace {

template <class T>
T checked(const T& value, const Range& range, const Json& source) {
    try {
        check(value, range);
    } catch (const Error& error) {
        source.fail("{}", error.what());
    }
    return value;
}

std::optional<double> find_number(const Json& json, const Range& range) {
    return json ? std::optional(checked(json.number(), range, json)) : std::nullopt;
}

Vec3d read_vector(const Json& json, const Range& range) {
    return checked(json.required().vector_or(Vec3d{}), range, json);
}

/// Other programs may keep their own keys in a view, but a slip must not pass for one.
void refuse_misspelt_keys(const Json& view) {
    constexpr std::array<std::string_view, 4> known{"eye", "target", "up", "fov"};
    for (const auto& [key, value] : view.members()) {
        if (std::ranges::count(known, key) > 0) continue;
        const bool is_slip = edit_distance(lower_case(key), nearest_word(key, known)) <= 1;
        if (is_slip) view.fail("{}", unknown_word("key", key, known));
    }
}

Camera read_look_at(const Json& view, const Options& options) {
    refuse_misspelt_keys(view);
    const Vec3d eye = read_vector(view["eye"], Range::coordinates());
    const Vec3d target = read_vector(view["target"], Range::coordinates());
    if (length(eye - target) == 0) view.fail("eye and target are the same point");
    const Vec3d up = view["up"] ? read_vector(view["up"], Range::direction()) : chosen_up(options);
    const Perspective own{find_number(view["fov"], Range::inside(0, 180)).value_or(Perspective().fov)};
    return Camera::look_at(eye, target, chosen_projection(options).value_or(own), up);
}

/// A frame of a NeRF transforms.json. Its own values stand before those that the file gives for all frames.
class NerfFrame {
public:
    NerfFrame(const Json& frame, const Json& file) : frame_(frame), file_(file) {}

    /// Three or four rows of four numbers. The camera's axes are OpenGL's, as ours are.
    Transform world_from_camera() const {
        const Json matrix = frame_["transform_matrix"].required();
        const std::vector<Json> rows = matrix.elements();
        if (rows.size() != 3 && rows.size() != 4) matrix.fail("must have 4 rows, not {}", rows.size());
        const std::array top{rows[0].numbers<4>(), rows[1].numbers<4>(), rows[2].numbers<4>()};
        const auto column = [&](int index) {
            return checked(Vec3d{top[0][index], top[1][index], top[2][index]}, Range::coordinates(), matrix);
        };
        const Transform pose{column(0), column(1), column(2), column(3)};
        if (!(pose.determinant() > 0)) matrix.fail("flattens or mirrors, so it is no camera's pose");
        return pose;
    }

    /// Of the file's own pictures.
    std::optional<Size> size() const {
        const std::optional<double> width = side("w");
        const std::optional<double> height = side("h");
        if (!width || !height) return std::nullopt;
        return Size{static_cast<int>(*width), static_cast<int>(*height)};
    }

    /// At a size that is not the file's, the horizontal field of view and the shape of the pixels stay as they are.
    Projection projection(Size picture) const {
        refuse_other_lenses();
        if (const std::optional<double> height = find_number(value("ortho_height"), Range::above(0)))
            return Orthographic{*height};
        const double width = side("w").value_or(picture.width);
        const double scale = picture.width / width;
        const double height = side("h").value_or(picture.height / scale);
        std::optional<Vec2d> focal = focal_lengths(frame_, width, height);
        if (!focal) focal = focal_lengths(file_, width, height);
        if (!focal) frame_.fail("neither it nor the file has camera_angle_x or fl_x");

        // The file counts from the picture's edge, and OpenCV from the centre of its first pixel.
        const double right = find_number(value("cx"), Range::coordinates()).value_or(width / 2) - width / 2;
        const double down = find_number(value("cy"), Range::coordinates()).value_or(height / 2) - height / 2;
        return Intrinsics{focal->x * scale, focal->y * scale, (picture.width - 1) / 2.0 + right * scale,
                          (picture.height - 1) / 2.0 + down * scale};
    }

private:
    Json value(std::string_view key) const { return frame_[key] ? frame_[key] : file_[key]; }

    std::optional<double> side(std::string_view key) const {
        return find_number(value(key), Range::between(1, limits::picture_side));
    }

    static std::optional<double> focal_length(const Json& pixels, const Json& radians, double side) {
        if (pixels || !radians) return find_number(pixels, Range::above(0));
        return side / 2 / std::tan(checked(radians.number(), Range::inside(0, std::numbers::pi), radians) / 2);
    }

    /// Pixels are square unless `lens` says otherwise.
    static std::optional<Vec2d> focal_lengths(const Json& lens, double width, double height) {
        const std::optional<double> x = focal_length(lens["fl_x"], lens["camera_angle_x"], width);
        const std::optional<double> y = focal_length(lens["fl_y"], lens["camera_angle_y"], height);
        if (!x && !y) return std::nullopt;
        return Vec2d{x ? *x : *y, y ? *y : *x};
    }

    void refuse_other_lenses() const {
        const Json model = value("camera_model");
        const std::string name = model.text_or_empty();
        if (name.find("FISHEYE") != std::string::npos || name == "EQUIRECTANGULAR") {
            model.fail("{} is not a pinhole camera", name);
        }
    }

    Json frame_;
    Json file_;
};

Views read_transforms(const Json& file, const Options& options, ViewSize size) {
    const std::optional<Projection> chosen = chosen_projection(options);
    Views views{.size = options.size};
    for (const Json& entry : file["frames"].required().elements()) {
        const NerfFrame frame(entry, file);
        if (size == ViewSize::from_file && views.cameras.empty()) views.size = frame.size().value_or(views.size);
        views.cameras.push_back({frame.world_from_camera(), chosen ? *chosen : frame.projection(views.size)});
    }
    return views;
}

Views read_list(const Json& list, const Options& options) {
    Views views{.size = options.size};
    for (const Json& view : list.elements()) views.cameras.push_back(read_look_at(view, options));
    return views;
}

}  // namespace

Views read_views(const Options& options, ViewSize size) {
    const SharedBytes file = as_utf8(read_file(options.views));
    return within(options.views.string(), [&] {
        const std::string_view text = as_text(file.bytes);
        const JsonDocument document(text, options.max_nesting);
        const bool is_object = text[text.find_first_not_of(" \t\r\n")] == '{';
        Views views = is_object ? read_transforms(document.root(), options, size) : read_list(document.root(), options);
        if (views.cameras.empty()) fail("it holds no view");
        return views;
    });
}

}  // namespace tondo
