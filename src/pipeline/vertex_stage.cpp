#include "pipeline/vertex_stage.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "math/rows.hpp"

namespace tondo::gl {
namespace {

constexpr int vertices_per_job = 8 * SlotArray::max_lanes;

/// Lanes beyond `last` repeat it. Both count through the vertices of all instances.
void fetch_vector(const AttributeFetcher& attributes, const Assembly& assembly, int first_instance, int first, int last,
                  const VectorSlots& inputs) {
    const int per_instance = static_cast<int>(assembly.vertex_count());
    Ints instance = first_instance + first / per_instance;
    Ints vertex = min(lane_indices(), last - first) + first % per_instance;
    while (any(vertex >= per_instance)) {
        const Mask is_beyond = as_mask(vertex >= per_instance);
        instance = select(is_beyond, instance + 1, instance);
        vertex = select(is_beyond, vertex - per_instance, vertex);
    }
    attributes.fetch(vertex + static_cast<std::int32_t>(assembly.first_vertex()), instance, inputs);
}

void store_vertices(const Link& link, const VectorSlots& outputs, int count, float* vertices) {
    const int stride = link.stride();
    if (count < lane_count) {
        for (int lane = 0; lane < count; ++lane) store_vertex(link, outputs, lane, vertices + lane * stride);
        return;
    }
    for (int first = 0; first < stride; first += 4) {
        const auto word = [&](int index) {
            const int slot = link.words[first + index].output_slot;
            return slot == none ? Floats(0) : outputs.real(slot);
        };
        store_rows(vertices + first, stride, {word(0), word(1), word(2), word(3)});
    }
}

}  // namespace

void shade_vertices(const ProgramStage& stage, const AttributeFetcher& attributes, const Assembly& assembly,
                    InstanceRange instances, std::span<KernelMemory> memory, Buffer<float>& vertices) {
    const std::size_t words = assembly.vertex_count() * instances.count * stage.link.stride();
    if (words > std::numeric_limits<std::int32_t>::max()) {
        fail("the outputs for {} vertices would take more than 8 GiB: draw fewer at once", assembly.vertex_count());
    }
    vertices.resize(words + PrimitiveList::padding);
    const int total = static_cast<int>(assembly.vertex_count()) * instances.count;
    const int jobs = (total + vertices_per_job - 1) / vertices_per_job;
    for (KernelMemory& own : memory.first(std::min<std::size_t>(memory.size(), jobs))) own.reset(*stage.shader);

    parallel_for(jobs, [&](std::size_t job, int worker) {
        auto& [inputs, outputs] = memory[worker];
        TextureHost host(stage.bound);
        const int begin = static_cast<int>(job) * vertices_per_job;
        for (int first = begin; first < std::min(total, begin + vertices_per_job); first += SlotArray::max_lanes) {
            const int count = std::min(total - first, SlotArray::max_lanes);
            for (int vector = 0; vector * lane_count < count; ++vector) {
                fetch_vector(attributes, assembly, instances.first, first + vector * lane_count, total - 1,
                             inputs.vector(vector));
            }
            glsl::run(*stage.shader, stage.uniforms.data(), inputs.data(), outputs.data(), GroupLanes(count).groups(),
                      &host);
            for (int done = 0; done < count; done += lane_count) {
                store_vertices(stage.link, outputs.vector(done / lane_count), count - done,
                               &vertices[(first + done) * stage.link.stride()]);
            }
        }
    });
}

}  // namespace tondo::gl
