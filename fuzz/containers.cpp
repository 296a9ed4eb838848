// What tondo itself reads of FBX, DAE and zip files, and how it tells formats apart.

#include "formats/assimp/survey.hpp"
#include "models.hpp"

void tondo::fuzz::take_input(const std::string& input) {
    const ModelFile file = file_of(input);
    const std::optional<ModelFormat> format = recognize_format(file);
    if (format == ModelFormat::fbx) assimp::survey_fbx(file.text(), file.options().nesting, file.budget());
    if (format == ModelFormat::dae) assimp::survey_dae(file.text(), file.options().nesting);
    if (format != ModelFormat::zip) return;
    const auto archive = std::make_shared<const ZipArchive>(file.bytes());
    const std::unique_ptr<AssetFolder> folder = AssetFolder::in_archive(archive, "models", file.budget());
    for (const std::string& name : archive->names()) may_refuse([&] { folder->read(name); });
}
