#include "formats/model_file.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "formats/face_sides.hpp"
#include "formats/text.hpp"
#include "image/decode.hpp"
#include "scene/validate.hpp"

namespace tondo {
namespace {

/// A scene keeps the images of a glTF file, so such a file is copied. The others are done with once they are read.
SharedBytes bytes_of_model(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    const bool is_mesh = extension == "obj" || extension == "ply" || extension == "stl" || extension == "off";
    return is_mesh ? map_file(path) : read_file(path);
}

}  // namespace

ModelFile::ModelFile(const std::filesystem::path& path, const ReadOptions& options)
    : ModelFile(path, bytes_of_model(path), options) {}

ModelFile::ModelFile(std::filesystem::path path, SharedBytes bytes, const ReadOptions& options)
    : path_(std::move(path)),
      options_(options),
      budget_(std::make_shared<MemoryBudget>(options.decompressed_bytes)),
      bytes_(as_utf8(std::move(bytes))),
      assets_(AssetFolder::on_disk(path_, options, *budget_)) {
    budget_->add_input(bytes_.bytes.size());
}

ModelFile::ModelFile(const ModelFile& outer, const std::shared_ptr<const ZipArchive>& archive, std::size_t entry)
    : path_(outer.name() + '/' + printable(archive->names()[entry])),
      options_(outer.options_),
      budget_(outer.budget_),
      bytes_(as_utf8(within(outer.name(), [&] { return archive->read(entry, *budget_); }))),
      assets_(
          AssetFolder::in_archive(archive, std::filesystem::path(archive->names()[entry]).parent_path(), *budget_)) {}

std::string_view ModelFile::text() const { return as_text(bytes_.bytes); }

Scene ModelFile::read_with(const std::function<Scene(const ModelFile&)>& parse, Winding winding) const {
    return within(name(), [&] {
        Scene scene = parse(*this);
        validate(scene);
        if (!(scene.unit > 0 && std::isfinite(scene.unit))) fail("its unit is {} metres", scene.unit);
        separate_coincident_faces(scene);
        if (winding == Winding::unreliable) mend_normals(scene);
        for (std::string& warning : scene.warnings) warning.insert(0, name() + ": ");
        return scene;
    });
}

void check_texture_file(Bytes file) {
    if (read_image_header(file).is_float) fail("a texture must be a PNG, JPEG, WebP, TGA or BMP image");
}

}  // namespace tondo
