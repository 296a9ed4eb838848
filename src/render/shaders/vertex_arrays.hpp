#pragma once

#include "pipeline/program.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// The attributes of docs/shaders.md, as far as `shader` reads them. What the primitive lacks is made up.
gl::VertexArray make_vertex_array(const Primitive& primitive, const glsl::Shader& shader);

}  // namespace tondo
