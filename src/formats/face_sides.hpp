#pragma once

// Mends what files get wrong about which way a face looks.

#include "tondo/scene.hpp"

namespace tondo {

/// Where two faces of a mesh lie back to back and may look different, each becomes visible from its front alone.
void separate_coincident_faces(Scene& scene);

/// Gives normals unit length, or zero if they have no direction, which leaves their faces flat. A face that is seen
/// from both sides is made to wind as its normals point, so that neither side is lit from behind.
void mend_normals(Scene& scene);

}  // namespace tondo
