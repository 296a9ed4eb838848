#pragma once

#include "tondo/edit.hpp"

namespace tondo {

/// Throws `Error` unless every index is in range, every array has its proper length, the nodes form trees, and
/// transforms, factors and animation keys are finite. Later stages rely on it. Vertex values may be anything, as may
/// the joint of an influence without weight, and a texture may name a UV set that a primitive lacks.
void validate(const Scene& scene);

/// The same for a scene that was valid before these changes.
void validate(const Scene& scene, const SceneChanges& changes);

}  // namespace tondo
