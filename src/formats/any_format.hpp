#pragma once

#include <optional>

#include "formats/read.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// What the first bytes of a file show it to be. That is never a scene file.
std::optional<ModelFormat> recognize_format(const ModelFile& file);

struct ReadModel {
    Scene scene;
    std::set<std::string> missing_files;
};

/// Reads a model of any format, or the one that a zip file holds. There `choices.scene` may name the entry.
ReadModel read_model(const ModelFile& file, ModelFormat format, const GltfChoices& choices = {});

}  // namespace tondo
