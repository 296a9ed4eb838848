#pragma once

// Outputs of one model that would replace what another reads. A model's own job guards the files of its own.

#include <map>

#include "jobs/batch/plan.hpp"

namespace tondo {

/// A message for the name of each `pending` model that must not be rendered. It looks at files that lie beside any of
/// the `models` or in their textures folders, and that are not recorded outputs. Only if there are such files
/// does it load the models there, each in a process of its own.
std::map<std::string, std::string> find_collisions(const BatchPlan& plan, std::span<const BatchModel> models,
                                                   std::span<const BatchModel> pending);

}  // namespace tondo
