#pragma once

#include <set>

namespace tondo {

/// The indices of those entries of a scene's lists that nothing refers to, and that new ones may replace.
struct Vacancies {
    std::set<int> nodes, meshes, materials, images, lights;
};

}  // namespace tondo
