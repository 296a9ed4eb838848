#include "bindings.hpp"
#include "tondo/opencv.hpp"
#include "tondo/preview.hpp"
#include "tondo/renderer.hpp"

namespace tondo::python {
namespace {

void bind_camera(nb::module_& module) {
    nb::class_<Perspective>(module, "Perspective").def(nb::init<double>()).def_ro("fov", &Perspective::fov);
    nb::class_<Orthographic>(module, "Orthographic").def(nb::init<double>()).def_ro("height", &Orthographic::height);
    nb::class_<Intrinsics>(module, "Intrinsics")
        .def(nb::init<double, double, double, double>())
        .def_prop_ro("values", [](const Intrinsics& self) { return Vec4d{self.fx, self.fy, self.cx, self.cy}; });
    nb::class_<Camera>(module, "Camera")
        .def(nb::init<Transform, Projection, std::vector<Transform>>())
        .def_static("look_at", &Camera::look_at)
        .def_static("from_opencv", &camera_from_opencv)
        .def_prop_ro("pose", [](const Camera& self) { return self.world_from_camera; })
        .def_ro("projection", &Camera::projection)
        .def_ro("motion", &Camera::motion)
        .def("opencv_from_world", &opencv_from_world)
        .def("pinhole", [](const Camera& self, Size size) { return pinhole_of(self.projection, size); });
}

/// Calls `visit(name, image)` for each but the light-path passes.
template <class Visit>
void for_each_image(Frame& frame, const Visit& visit) {
    visit("color", frame.color);
    visit("id", frame.id);
    for (const auto& [name, image] : {std::pair{"linear", &frame.linear},
                                      {"depth", &frame.depth},
                                      {"distance", &frame.distance},
                                      {"normal", &frame.normal},
                                      {"camera_normal", &frame.camera_normal},
                                      {"position", &frame.position},
                                      {"albedo", &frame.albedo},
                                      {"uv", &frame.uv},
                                      {"luminance", &frame.luminance},
                                      {"chromaticity", &frame.chromaticity},
                                      {"bright", &frame.bright},
                                      {"roughness", &frame.roughness},
                                      {"metallic", &frame.metallic},
                                      {"emission", &frame.emission},
                                      {"occlusion", &frame.occlusion}}) {
        visit(name, *image);
    }
}

/// Light-path passes are told from the rest by a prefix, since one may be called "linear".
constexpr std::string_view light_path_prefix = "lpe:";

std::vector<std::string> image_names(Frame& frame) {
    std::vector<std::string> names;
    for_each_image(frame, [&](const char* name, const auto& image) {
        if (!image.empty()) names.emplace_back(name);
    });
    for (const auto& [name, image] : frame.light_paths) names.push_back(std::string(light_path_prefix) + name);
    return names;
}

/// None if there is no such image.
nb::object image_array(nb::handle_t<Frame> owner, const std::string& wanted) {
    auto& frame = nb::cast<Frame&>(owner);
    nb::object array = nb::none();
    for_each_image(frame, [&](const char* name, const auto& image) {
        if (wanted == name && !image.empty()) array = array_of(image, owner);
    });
    for (const auto& [name, image] : frame.light_paths) {
        if (wanted == std::string(light_path_prefix) + name) array = array_of(image, owner);
    }
    return array;
}

void set_image(Frame& frame, const std::string& wanted, nb::handle array) {
    const auto assign = [&]<class Sample>(Image<Sample>& image) {
        image = image_from(nb::cast<InputArray<Sample>>(array));
    };
    if (wanted.starts_with(light_path_prefix)) assign(frame.light_paths[wanted.substr(light_path_prefix.size())]);
    for_each_image(frame, [&](const char* name, auto& image) {
        if (wanted == name) assign(image);
    });
}

PassChoice pass_called(const Frame& frame, const std::string& name) {
    if (frame.light_paths.contains(name)) return name;
    Options options;
    configure(options, std::array{Setting{"pass", name}});
    return options.pass[0];
}

void bind_frame(nb::module_& module) {
    nb::class_<Frame>(module, "Frame")
        .def(nb::init())
        .def("names", &image_names)
        .def("array", &image_array, nb::sig("def array(self, name: str, /) -> numpy.typing.NDArray[typing.Any] | None"))
        .def("set_array", &set_image)
        .def(
            "preview",
            [](const Frame& self, const std::string& pass, const Options& options) {
                return array_owning(preview(self, pass_called(self, pass), options));
            },
            nb::sig("def preview(self, name: str, options: Options, /) -> numpy.typing.NDArray[numpy.uint8]"))
        .def_rw("svg", &Frame::svg)
        .def_rw("mesh", &Frame::mesh)
        .def(
            "save",
            [](const Frame& self, const std::filesystem::path& path, const std::string& pass, const Options& options) {
                self.save(path, pass_called(self, pass), options);
            },
            WithoutGil())
        .def(
            "save_layers",
            [](const Frame& self, const std::filesystem::path& path, const std::vector<std::string>& names) {
                std::vector<PassChoice> passes(names.size());
                std::ranges::transform(names, passes.begin(),
                                       [&](const std::string& name) { return pass_called(self, name); });
                self.save_layers(path, passes);
            },
            WithoutGil());
}

/// A renderer that draws into the memory of frames that Python has let go of, since fresh pages cost more than a small
/// picture does.
class RecyclingRenderer : public Renderer {
public:
    RecyclingRenderer(const Scene& scene, const Options& options) : Renderer(scene, options), mode_(options.mode) {}

    void reconfigure(const Scene& scene, const Options& options) {
        set_options(scene, options);
        mode_ = options.mode;
    }

    std::shared_ptr<Frame> next_frame(const Camera& camera) {
        // In a loop, the last frame is still held while the next is made.
        std::swap(recent_[0], recent_[1]);
        if (recent_[0].use_count() != 1) recent_[0] = std::make_shared<Frame>();
        set_monitor(signal_monitor());
        const ReleasedGil without_gil;
        render(camera, *recent_[0], {.mesh = mode_ == Mode::radiosity});
        return recent_[0];
    }

private:
    Mode mode_;
    std::array<std::shared_ptr<Frame>, 2> recent_;
};

}  // namespace

void bind_rendering(nb::module_& module) {
    bind_camera(module);
    bind_frame(module);
    nb::class_<Stats>(module, "Stats").def_ro("milliseconds", &Stats::milliseconds).def_ro("counts", &Stats::counts);
    using Self = RecyclingRenderer;
    nb::class_<Self>(module, "Renderer")
        .def(nb::init<const Scene&, const Options&>(), WithoutGil())
        .def(
            "update",
            [](Self& self, const Scene& scene, std::vector<int> meshes, std::vector<int> images, bool materials,
               bool animations) { self.update(scene, {std::move(meshes), std::move(images), materials, animations}); },
            WithoutGil())
        .def("set_options", &Self::reconfigure, WithoutGil())
        .def(
            "cameras", [](const Self& self) { return self.cameras(); }, WithoutGil())
        .def("expect", [](Self& self, const std::vector<Camera>& cameras) { self.expect(cameras); })
        .def("render", &Self::next_frame)
        .def(
            "whole_mask",
            [](Self& self, const Camera& camera, std::uint32_t object) {
                Image<std::uint8_t> mask;
                {
                    const ReleasedGil without_gil;
                    mask = self.whole_mask(camera, object);
                }
                return array_owning(std::move(mask));
            },
            nb::sig("def whole_mask(self, camera: Camera, object: int, /) -> numpy.typing.NDArray[numpy.uint8]"))
        .def("duration", &Self::duration)
        .def("object_names", &Self::object_names)
        .def("stats", &Self::stats, nb::rv_policy::copy);
}

}  // namespace tondo::python
