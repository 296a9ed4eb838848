#include "pipeline/geometry_stage.hpp"

#include "base/parallel.hpp"

namespace tondo::gl {
namespace {

constexpr std::size_t shaded_per_job = 8 * group_lanes;
constexpr std::size_t words_per_batch = std::size_t{1} << 24;

/// Takes the strips that a group's lanes emit, and cuts them into primitives.
class Emitter : public TextureHost {
public:
    Emitter(const ProgramStage& stage, VectorSlots outputs, PrimitiveList& list)
        : TextureHost(stage.bound), stage_(stage), outputs_(outputs), list_(list) {
        emit_vertex = [](Host* host, std::uint32_t lanes) {
            for_each_lane(lanes, [&](int lane) { static_cast<Emitter*>(host)->emit(lane); });
        };
        end_primitive = [](Host* host, std::uint32_t lanes) {
            for_each_lane(lanes, [&](int lane) { static_cast<Emitter*>(host)->strips_[lane].length = 0; });
        };
    }

    /// Lists the group's primitives, lane after lane.
    void finish_group() {
        for (Strip& strip : strips_) {
            list_.records.insert(list_.records.end(), strip.records.begin(), strip.records.end());
            strip.records.clear();
            strip.length = strip.emitted = 0;
        }
    }

private:
    struct Strip {
        std::vector<PrimitiveRecord> records;
        std::array<std::int32_t, 3> latest{};
        int length = 0;
        int emitted = 0;
    };

    void emit(int lane) {
        Strip& strip = strips_[lane];
        if (strip.emitted == stage_.shader->max_vertices) return;
        ++strip.emitted;
        const std::size_t start = list_.vertices.size();
        list_.vertices.resize(start + stage_.link.stride());
        store_vertex(stage_.link, outputs_, lane, &list_.vertices[start]);

        strip.latest = {strip.latest[1], strip.latest[2], static_cast<std::int32_t>(start)};
        const int corners = stage_.shader->output_corners;
        if (++strip.length < corners) return;
        const auto [first, second, third] = strip.latest;
        if (corners < 3) {
            strip.records.push_back({{corners == 2 ? second : third, third, third}, 0});
        } else {
            strip.records.push_back({strip.length % 2 == 1 ? strip.latest : std::array{second, first, third}, 0});
        }
    }

    const ProgramStage& stage_;
    VectorSlots outputs_;
    PrimitiveList& list_;
    std::array<Strip, group_lanes> strips_;
};

void load_primitive(const GeometryStage::Input& input, std::size_t number, int id_slot, const VectorSlots& slots,
                    int lane) {
    const Assembly& assembly = input.assembly;
    const std::size_t primitive = number % assembly.primitive_count();
    const std::size_t base = number / assembly.primitive_count() * assembly.vertex_count();
    if (id_slot != none) slots.at(id_slot)[lane] = float_from_bits(static_cast<std::int32_t>(primitive));
    for (int corner = 0; corner < assembly.corners(); ++corner) {
        const float* value = &input.vertices[(base + assembly.vertex_of(primitive, corner)) * input.link.stride()];
        for (const Link::Word& word : input.link.words) {
            if (word.input_slot != none) slots.at(word.input_slot + corner * word.vertex_stride)[lane] = *value;
            ++value;
        }
    }
}

}  // namespace

std::size_t GeometryStage::batch_size(const ProgramStage& stage) {
    const std::size_t most_words = std::max(stage.shader->max_vertices, 1) * stage.link.stride();
    return std::max(words_per_batch / most_words, shaded_per_job);
}

const PrimitiveList& GeometryStage::run(const ProgramStage& stage, const Input& input, std::span<KernelMemory> memory) {
    const glsl::Shader& shader = *stage.shader;
    const int id_slot = slot_of(shader.inputs, "gl_PrimitiveIDIn");
    const std::size_t jobs = (input.end - input.begin + shaded_per_job - 1) / shaded_per_job;
    pieces_.resize(std::max(pieces_.size(), jobs));
    for (KernelMemory& own : memory.first(std::min(memory.size(), jobs))) own.reset(shader);

    parallel_for(jobs, [&](std::size_t job, int worker) {
        auto& [inputs, outputs] = memory[worker];
        pieces_[job].vertices.clear();
        pieces_[job].records.clear();
        Emitter emitter(stage, outputs.vector(0), pieces_[job]);
        const std::size_t begin = input.begin + job * shaded_per_job;
        const std::size_t end = std::min(input.end, begin + shaded_per_job);
        for (std::size_t first = begin; first < end; first += group_lanes) {
            const int count = static_cast<int>(std::min<std::size_t>(end - first, group_lanes));
            for (int lane = 0; lane < count; ++lane)
                load_primitive(input, first + lane, id_slot, inputs.vector(0), lane);
            glsl::run(shader, stage.uniforms.data(), inputs.data(), outputs.data(), GroupLanes(count).groups(),
                      &emitter);
            emitter.finish_group();
        }
    });
    joined_.corners = shader.output_corners;
    join(jobs);
    return joined_;
}

void GeometryStage::join(std::size_t count) {
    std::vector<std::size_t> first_words{0};
    std::vector<std::size_t> first_records{0};
    for (const PrimitiveList& piece : std::span(pieces_).first(count)) {
        first_words.push_back(first_words.back() + piece.vertices.size());
        first_records.push_back(first_records.back() + piece.records.size());
    }
    joined_.vertices.resize(first_words.back() + PrimitiveList::padding);
    joined_.records.resize(first_records.back());
    parallel_for(count, [&](std::size_t job) {
        std::ranges::copy(pieces_[job].vertices, joined_.vertices.data() + first_words[job]);
        for (std::size_t place = first_records[job]; PrimitiveRecord record : pieces_[job].records) {
            for (std::int32_t& corner : record.corners) corner += static_cast<std::int32_t>(first_words[job]);
            joined_.records[place++] = record;
        }
    });
}

}  // namespace tondo::gl
