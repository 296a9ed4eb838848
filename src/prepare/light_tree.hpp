#pragma once

#include <span>
#include <vector>

#include "shading/light_tree.hpp"

namespace tondo {

class LightTree {
public:
    LightTree() = default;
    explicit LightTree(std::vector<Emitter<float>> emitters);

    LightTreeData data() const {
        return {nodes_.empty() ? nullptr : nodes_.data(), cones_.empty() ? nullptr : cones_.data(), emitters_.data()};
    }
    /// The node of each emitter.
    std::span<const std::int32_t> leaves() const { return leaves_; }

private:
    std::vector<Emitter<float>> emitters_;
    std::vector<LightNode<float>> nodes_;
    std::vector<LightCone<float>> cones_;
    std::vector<std::int32_t> leaves_;
};

}  // namespace tondo
