#include "render/mode_check.hpp"

#include "base/fail.hpp"
#include "prepare/modes.hpp"
#include "render/names.hpp"

namespace tondo {
namespace {

void check_vector_mode(const Options& options) {
    const auto refuse = [](bool is_given, std::string_view what) {
        if (is_given) fail<UsageError>("{} works on pixels, which the vector mode does not have", what);
    };
    refuse(options.bloom > 0, "--bloom");
    refuse(options.blur.has_value(), "--blur");
    refuse(options.shutter > 0, "--shutter");
    refuse(options.palette.has_value(), "--palette");
    refuse(options.shading == Shading::wireframe, "--shading wireframe");
    refuse(draws_scene(options) || !options.post.empty(), "a shader");
}

}  // namespace

void check_mode(const Options& options) {
    if (options.mode == Mode::vector) check_vector_mode(options);
    if (!traces_from_eye(options.mode) && !options.lpe.empty())
        throw UsageError("--lpe needs paths to sort: add --mode path");
    if (!traces_from_eye(options.mode) && options.aperture > 0)
        throw UsageError("--aperture needs rays through a lens: add --mode path");
    if (options.mode == Mode::radiosity && options.shutter > 0)
        throw UsageError("--shutter needs --mode raster or path: radiosity solves one moment");
    if (options.device == Device::cuda) {
        if (options.mode != Mode::path)
            fail<UsageError>("--device cuda runs only --mode path, not {}", name_of(options.mode));
        if (draws_scene(options))
            throw UsageError("--device cuda cannot run the GLSL of --vertex, --geometry or --fragment");
    }
    const Shading look = options.shading;
    if (traces_light(options.mode) && look != Shading::pbr && look != Shading::unlit && look != Shading::clay) {
        fail<UsageError>("--shading {} needs --mode raster", name_of(look));
    }
}

}  // namespace tondo
