#pragma once

#include "pipeline/attributes.hpp"
#include "pipeline/program.hpp"

namespace tondo::gl {

/// One thread's memory for calling kernels.
struct KernelMemory {
    SlotArray inputs, outputs;

    void reset(const glsl::Shader& shader) {
        inputs.reset(shader.input_slots);
        outputs.reset(shader.output_slots);
    }
};

/// Runs the vertex shader once for each vertex of each of the instances. There is a `KernelMemory` for each worker.
void shade_vertices(const ProgramStage& stage, const AttributeFetcher& attributes, const Assembly& assembly,
                    InstanceRange instances, std::span<KernelMemory> memory, Buffer<float>& vertices);

}  // namespace tondo::gl
