#pragma once

#include <map>

#include "glsl/compile.hpp"
#include "pipeline/link.hpp"
#include "pipeline/sampling.hpp"
#include "tondo/pipeline.hpp"

namespace tondo::gl {

/// For the lanes that the pipeline runs.
std::shared_ptr<const glsl::Shader> compile_stage(const ShaderSource& source, glsl::Stage stage);

/// One shader of a program, and what it is given.
struct ProgramStage {
    struct Binding {
        Texture texture;
        Sampler sampler;
    };

    std::shared_ptr<const glsl::Shader> shader;
    Link link;  ///< To the next stage.
    std::vector<std::int32_t> uniforms;
    std::vector<Binding> bindings;    ///< By the number of the sampler.
    std::vector<BoundTexture> bound;  ///< The same, during a draw.

    ProgramStage(const ShaderSource& source, glsl::Stage stage);
};

struct Program::State {
    std::vector<ProgramStage> stages;  ///< In order.
    std::vector<ColorOutput> outputs;
    std::map<std::string, BufferObject, std::less<>> blocks;

    State(const ShaderSource& vertex, const ShaderSource* geometry, const ShaderSource& fragment);

    const ProgramStage& vertex() const { return stages.front(); }
    /// Null if there is none.
    const ProgramStage* geometry() const { return stages.size() == 3 ? &stages[1] : nullptr; }
    const ProgramStage& fragment() const { return stages.back(); }
    /// What reaches the rasteriser.
    const Link& last_link() const { return stages[stages.size() - 2].link; }

    /// Reads the blocks and readies the textures for a draw that writes to `written`. Throws `Error` if a sampler that
    /// is used has no texture, or one of those.
    void prepare(std::span<const TextureStorage* const> written);
};

}  // namespace tondo::gl
