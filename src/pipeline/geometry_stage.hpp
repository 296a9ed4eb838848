#pragma once

#include "pipeline/vertex_stage.hpp"

namespace tondo::gl {

/// Runs a geometry shader, one primitive a lane, and keeps its memory from draw to draw.
class GeometryStage {
public:
    /// What it reads: primitives `begin` to `end`, counted through the instances of `vertices`.
    struct Input {
        const Assembly& assembly;
        const Link& link;
        std::span<const float> vertices;
        std::size_t begin;
        std::size_t end;
    };

    /// How many primitives to take at once, so that what they may emit has a bounded size.
    static std::size_t batch_size(const ProgramStage& stage);

    /// The result is in the order of the input, and lasts until the next call.
    const PrimitiveList& run(const ProgramStage& stage, const Input& input, std::span<KernelMemory> memory);

private:
    void join(std::size_t count);

    std::vector<PrimitiveList> pieces_;  ///< One a job.
    PrimitiveList joined_;
};

}  // namespace tondo::gl
