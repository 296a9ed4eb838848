#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "pipeline/binning.hpp"
#include "pipeline/geometry_stage.hpp"
#include "pipeline/tile_renderer.hpp"

namespace tondo::gl {
namespace {

/// Instances are drawn a few at a time, with about this many vertices or primitives, so that memory stays small.
constexpr std::size_t batch_size = 1 << 18;
constexpr std::size_t rows_per_job = 64;

void fill(TextureStorage* texture, const Attachments& attachments, const Vec4f& value) {
    if (texture == nullptr) return;
    const Format format = texture->format();
    const Vec4<Floats> values = spread<Floats>(is_integer(format) ? std::bit_cast<Vec4f>(convert<int>(value)) : value);
    const auto [width, height] = attachments.size;
    for (int face = attachments.first_face; face < attachments.first_face + attachments.face_count; ++face) {
        const int own_face = texture->faces() == 1 ? 0 : face;
        for (int x = 0; x < width; x += lane_count)
            texture->put(0, own_face, x, 0, values, std::min(lane_count, width - x));
        const float* const first_row = texture->texel(0, own_face, 0, 0);
        parallel_ranges(height - 1, rows_per_job, [&](std::size_t begin, std::size_t end) {
            for (int y = static_cast<int>(begin) + 1; y <= static_cast<int>(end); ++y) {
                std::copy_n(first_row, width * texel_words(format), texture->texel(0, own_face, 0, y));
            }
        });
    }
    texture->touch();
}

std::vector<TextureStorage*> written_textures(const Attachments& attachments, const Program::State& program,
                                              const Draw& draw) {
    std::vector<TextureStorage*> written{draw.writes_depth ? attachments.depth : nullptr,
                                         writes_stencil(draw) ? attachments.stencil : nullptr};
    for (const ColorOutput& output : program.outputs) {
        if (std::cmp_greater_equal(output.location, attachments.colors.size())) continue;
        const TextureStorage* const texture = written.emplace_back(attachments.colors[output.location]);
        if (texture != nullptr && is_integer(texture->format()) != output.is_integer) {
            fail("{}: the output '{}' and its target must both be integers, or neither",
                 program.fragment().shader->name, output.name);
        }
    }
    std::erase(written, nullptr);
    return written;
}

}  // namespace

struct Context::State {
    int threads;
    PrimitiveList assembled;
    GeometryStage geometry_stage;
    Bins bins;
    // One of each for each worker.
    std::vector<KernelMemory> memory;
    std::vector<TileRenderer> tile_renderers;

    void rasterize(const RasterPass& pass) {
        bin_primitives(pass, bins);
        if (bins.triangle_count() == 0) return;
        const FragmentPlan plan(pass);
        for (KernelMemory& own : memory) own.reset(*plan.stage.shader);
        // By columns: tiles side by side share cache lines of the target, which blending would pass to and fro.
        const int rows = pass.grid.tile_count() / pass.grid.tile_columns();
        parallel_for(pass.grid.tile_count(), [&](std::size_t turn, int worker) {
            const std::size_t tile = turn % rows * pass.grid.tile_columns() + turn / rows;
            tile_renderers[worker].draw(plan, bins, static_cast<int>(tile), memory[worker]);
        });
    }

    /// Calls `take` with the primitives of the instances whose vertices are in `assembled`, part by part.
    template <class Take>
    void assemble(const Program::State& program, const Assembly& assembly, int instances, const Take& take) {
        const Link& link = program.vertex().link;
        const ProgramStage* const geometry = program.geometry();
        if (geometry == nullptr) {
            assembly.list(instances, link.stride(), assembled);
            take(assembled);
            return;
        }
        const std::size_t total = assembly.primitive_count() * instances;
        const std::size_t step = GeometryStage::batch_size(*geometry);
        for (std::size_t begin = 0; begin < total; begin += step) {
            take(geometry_stage.run(
                *geometry, {assembly, link, assembled.vertices, begin, std::min(total, begin + step)}, memory));
        }
    }

    void draw(const Attachments& attachments, Program::State& program, const VertexArray& array, const Draw& draw) {
        if (draw.instances < 0) fail("a draw cannot have {} instances", draw.instances);
        const Window window(attachments.size, draw);
        const AttributeFetcher attributes(array, *program.vertex().shader, draw.instances);
        const Assembly assembly(array, draw, attributes.vertex_limit());
        if (const ProgramStage* geometry = program.geometry();
            geometry != nullptr && geometry->shader->input_corners != assembly.corners()) {
            fail("{}: the shader takes primitives of {} vertices, but those of the draw have {}",
                 geometry->shader->name, geometry->shader->input_corners, assembly.corners());
        }
        const std::vector<TextureStorage*> written = written_textures(attachments, program, draw);
        program.prepare({written.data(), written.size()});
        if (window.size().area() == 0 || assembly.primitive_count() == 0) return;
        for (TextureStorage* const texture : written) texture->touch();

        memory.resize(thread_count());
        tile_renderers.resize(thread_count());
        const Grid grid(window.size(), 1);
        const std::size_t instance_size = std::max(assembly.vertex_count(), assembly.primitive_count());
        const int step = static_cast<int>(std::max<std::size_t>(batch_size / instance_size, 1));
        for (InstanceRange range; range.first < draw.instances; range.first += range.count) {
            range.count = std::min(step, draw.instances - range.first);
            shade_vertices(program.vertex(), attributes, assembly, range, memory, assembled.vertices);
            assemble(program, assembly, range.count, [&](const PrimitiveList& primitives) {
                for (int layer = 0; layer < attachments.face_count; ++layer) {
                    rasterize({draw, program, attachments, window, grid, primitives, layer});
                }
            });
        }
    }
};

Context::Context(int threads) : state_(std::make_unique<State>(threads)) {
    if (threads < 0) fail("a context cannot have {} threads", threads);
}
Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

void Context::clear(const Framebuffer& framebuffer, const Clear& values) {
    const Attachments attachments(framebuffer);
    with_threads(state_->threads, [&] {
        for (TextureStorage* const texture : attachments.colors) {
            if (values.color) fill(texture, attachments, *values.color);
        }
        if (values.depth) fill(attachments.depth, attachments, {saturate(*values.depth), 0, 0, 0});
        if (values.stencil) fill(attachments.stencil, attachments, {to_float(*values.stencil), 0, 0, 0});
    });
}

void Context::draw(const Framebuffer& framebuffer, const Program& program, const VertexArray& vertices,
                   const Draw& draw) {
    with_threads(state_->threads, [&] { state_->draw(Attachments(framebuffer), program.state(), vertices, draw); });
}

}  // namespace tondo::gl
