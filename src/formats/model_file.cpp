#include "formats/model_file.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "image/decode.hpp"
#include "scene/validate.hpp"

namespace tondo {

Scene read_model_file(const std::filesystem::path& path, const std::function<Scene(const SharedBytes&)>& parse) {
    const SharedBytes file = read_file(path);
    return within(path.string(), [&] {
        Scene scene = parse(file);
        validate(scene);
        for (std::string& warning : scene.warnings) warning.insert(0, path.string() + ": ");
        return scene;
    });
}

void check_texture_file(Bytes file) {
    if (read_image_header(file).is_float) fail("a texture must be a PNG, JPEG or WebP image");
}

}  // namespace tondo
