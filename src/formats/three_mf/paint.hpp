#pragma once

#include "formats/model_images.hpp"
#include "formats/three_mf/resources.hpp"

namespace tondo::three_mf {

/// The triangles of `object`, in one primitive for each texture and one for plain colours. Their materials are added to
/// `scene`. The object loses its corners.
std::vector<Primitive> painted_primitives(const Resources& resources, Object& object, std::vector<Vec3f> positions,
                                          ModelImages& images, Scene& scene);

}  // namespace tondo::three_mf
