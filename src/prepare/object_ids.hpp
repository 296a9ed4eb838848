#pragma once

#include <map>

#include "tondo/scene.hpp"

namespace tondo {

struct ObjectIds {
    std::vector<std::uint32_t> of_node;  ///< Not 0 for any node with a mesh.
    std::map<std::uint32_t, std::string> names;
};

/// A node with a mesh takes its own id, or else its nearest ancestor's, or else the next number that is free.
ObjectIds assign_object_ids(const Scene& scene);

}  // namespace tondo
