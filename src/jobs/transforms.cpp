#include "jobs/transforms.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "jobs/json_text.hpp"
#include "jobs/paths.hpp"
#include "render/values.hpp"
#include "tondo/opencv.hpp"

namespace tondo {
namespace {

void add_lens(JsonObject& object, const Projection& projection, Size size) {
    object.add("w", size.width).add("h", size.height);
    if (const auto* const flat = std::get_if<Orthographic>(&projection)) {
        object.add("camera_model", "ORTHOGRAPHIC").add("ortho_height", flat->height);
        return;
    }
    const auto [fx, fy, cx, cy] = pinhole_of(projection, size);
    object.add("camera_model", "OPENCV");
    object.add("camera_angle_x", 2 * std::atan(size.width / (2 * fx)));
    object.add("camera_angle_y", 2 * std::atan(size.height / (2 * fy)));
    // This file counts from the picture's edge, and OpenCV from the centre of its first pixel.
    object.add("fl_x", fx).add("fl_y", fy).add("cx", cx + 0.5).add("cy", cy + 0.5);
}

JsonObject opencv_matrices(const Camera& camera, Size size) {
    JsonObject matrices;
    if (!std::holds_alternative<Orthographic>(camera.projection)) {
        const auto [fx, fy, cx, cy] = pinhole_of(camera.projection, size);
        matrices.add_json("K", json_rows({{fx, 0, cx}, {0, fy, cy}, {0, 0, 1}}));
    }
    const auto [x, y, z, t] = opencv_from_world(camera);
    matrices.add_json("R", json_rows({{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}));
    return matrices.add_json("t", json_numbers({t.x, t.y, t.z}));
}

std::string frame_json(const ShotRecord& shot, const std::filesystem::path& folder, Size size) {
    JsonObject frame;
    const bool has_color =
        std::ranges::any_of(shot.files, [](const auto& file) { return spell(file.first) == "color"; });
    if (!has_color) frame.add("file_path", path_from(folder, shot.files.front().second));
    for (const auto& [pass, file] : shot.files)
        frame.add(spell(pass) == "color" ? "file_path" : spell(pass) + "_file_path", path_from(folder, file));
    frame.add("view", shot.view);
    if (shot.time) frame.add("time", *shot.time);
    add_lens(frame, shot.camera.projection, size);
    frame.add_json("transform_matrix", json_matrix(rigid_pose(shot.camera)));
    return frame.add_json("opencv", opencv_matrices(shot.camera, size).text()).text();
}

}  // namespace

std::string transforms_json(const std::filesystem::path& path, std::span<const ShotRecord> shots,
                            const Transform& world_from_file, const Options& options) {
    JsonObject file;
    file.add("version", 1);
    const Projection& first = shots.front().camera.projection;
    if (std::ranges::all_of(shots, [&](const ShotRecord& shot) { return shot.camera.projection == first; }))
        add_lens(file, first, options.size);
    file.add("world_up", spell(options.world_up)).add_json("world_from_file", json_matrix(world_from_file));
    file.add("depth_scale", options.depth_scale);
    std::string frames;
    for (const ShotRecord& shot : shots)
        frames += (frames.empty() ? "[\n    " : ",\n    ") + frame_json(shot, path.parent_path(), options.size);
    return file.add_json("frames", frames + "\n  ]").lines();
}

}  // namespace tondo
