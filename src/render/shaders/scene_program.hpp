#pragma once

#include "render/shaders/inputs.hpp"
#include "scene/pose.hpp"

namespace tondo {

/// Draws a posed scene with the shaders of --vertex, --geometry and --fragment.
class SceneProgram {
public:
    /// `scene` must outlive it.
    SceneProgram(const Scene& scene, const Pose& pose, const Options& options, const ShaderInputs& inputs);

    gl::Program& program() { return program_; }
    void set_pose(const Pose& pose);
    void draw(gl::Context& context, const gl::Framebuffer& framebuffer, const ShaderCamera& camera);

private:
    /// A primitive at one place.
    struct Item {
        gl::VertexArray vertices;
        Topology topology;
        const Material* material;
        Transform world_from_mesh;
        std::vector<double> joint_matrices;
    };

    void add_node(const Pose& pose, int node);
    std::vector<double> joints_of(const Pose& pose, int skin) const;
    void decode_images();
    void offer_material(const Material& material);

    const Scene& scene_;
    const ShaderInputs& inputs_;
    gl::Program program_;
    gl::Draw settings_;
    std::vector<Item> items_;                            ///< Those that blend come last.
    std::map<const Primitive*, gl::VertexArray> rigid_;  ///< They serve every node and pose.
    std::vector<gl::Texture> images_;
    gl::Texture white_, flat_normal_;
};

}  // namespace tondo
