#pragma once

#include "tondo/batch.hpp"

namespace tondo {

/// The models of a batch's inputs, each once and with a name of its own, sorted by name. Folders and patterns leave out
/// hidden files, and whatever `is_output` says is no model, given its full path.
std::vector<BatchModel> find_models(std::span<const std::filesystem::path> inputs,
                                    const std::function<bool(const std::filesystem::path&)>& is_output);

}  // namespace tondo
