#include "pipeline/program.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "glsl/uniforms.hpp"
#include "pipeline/cube.hpp"
#include "pipeline/slots.hpp"

namespace tondo::gl {
namespace {

/// Calls `work(stage, place)` for each stage that has the uniform. Throws `Error` if none has.
template <class Work>
void for_each_place(Program::State& state, std::string_view name, const Work& work) {
    bool is_known = false;
    for (ProgramStage& stage : state.stages) {
        const glsl::UniformPlace place = glsl::find_uniform(*stage.shader, name);
        if (place.port == nullptr) continue;
        within(stage.shader->name, [&] { work(stage, place); });
        is_known = true;
    }
    if (!is_known)
        fail("neither {} nor the shaders before it have a uniform '{}'", state.fragment().shader->name, name);
}

void check_suits(const glsl::Port& port, const TextureStorage& storage) {
    const glsl::SamplerType& type = port.sampler;
    if (port.scalar != glsl::Scalar::sampler || type.is_cube != (storage.faces() == cube_faces) ||
        type.is_integer != is_integer(storage.format()) || (type.is_shadow && storage.format() != Format::depth32f)) {
        fail("the uniform '{}' is of type {}, which cannot read this kind of texture", port.name,
             glsl::type_name(port));
    }
}

void prepare_textures(ProgramStage& stage, std::span<const TextureStorage* const> written) {
    stage.bound.assign(stage.bindings.size(), {});
    for (const glsl::Port& port : stage.shader->uniforms) {
        if (port.scalar != glsl::Scalar::sampler || !port.is_used) continue;
        const std::size_t first = stage.uniforms[port.slot];
        for (std::size_t number = first; number < first + port.elements; ++number) {
            const auto& [texture, sampler] = stage.bindings[number];
            // Elements of an array after the first may go unused. They read as zero.
            if (!texture && number > first) continue;
            if (!texture) fail("the sampler '{}' has no texture", port.name);
            if (std::ranges::count(written, &texture.storage()) > 0) {
                fail("the sampler '{}' reads a texture that the same draw writes", port.name);
            }
            texture.storage().prepare(sampler);
            stage.bound[number] = {&texture.storage(), sampler, port.sampler.is_shadow};
        }
    }
}

}  // namespace

std::shared_ptr<const glsl::Shader> compile_stage(const ShaderSource& source, glsl::Stage stage) {
    return glsl::compile({source, stage, group_lanes});
}

ProgramStage::ProgramStage(const ShaderSource& source, glsl::Stage stage)
    : shader(compile_stage(source, stage)), uniforms(shader->initial_uniforms), bindings(shader->sampler_count) {}

Program::State::State(const ShaderSource& vertex, const ShaderSource* geometry, const ShaderSource& fragment) {
    std::vector<std::pair<const ShaderSource*, glsl::Stage>> sources{{&vertex, glsl::Stage::vertex}};
    if (geometry != nullptr) sources.emplace_back(geometry, glsl::Stage::geometry);
    sources.emplace_back(&fragment, glsl::Stage::fragment);

    std::vector<std::optional<ProgramStage>> compiled(sources.size());
    parallel_for(sources.size(),
                 [&](std::size_t index) { compiled[index].emplace(*sources[index].first, sources[index].second); });
    for (std::optional<ProgramStage>& stage : compiled) stages.push_back(std::move(*stage));
    for (std::size_t next = 1; next < stages.size(); ++next) {
        stages[next - 1].link = Link(*stages[next - 1].shader, *stages[next].shader, sources[next].second);
    }
    outputs = color_outputs(*stages.back().shader);
}

void Program::State::prepare(std::span<const TextureStorage* const> written) {
    for (ProgramStage& stage : stages) {
        within(stage.shader->name, [&] {
            for (const auto& [name, buffer] : blocks)
                glsl::read_block(*stage.shader, name, buffer.bytes(), stage.uniforms);
            prepare_textures(stage, written);
        });
    }
    // Only now is it settled which sampler each texture's borders serve.
    for (ProgramStage& stage : stages) {
        for (BoundTexture& bound : stage.bound) {
            if (bound.storage != nullptr) bound.stack = bound.storage->as_stack(bound.sampler);
        }
    }
}

Program::Program(const ShaderSource& vertex, const ShaderSource& fragment)
    : state_(std::make_unique<State>(vertex, nullptr, fragment)) {}
Program::Program(const ShaderSource& vertex, const ShaderSource& geometry, const ShaderSource& fragment)
    : state_(std::make_unique<State>(vertex, &geometry, fragment)) {}
Program::Program(Program&&) noexcept = default;
Program& Program::operator=(Program&&) noexcept = default;
Program::~Program() = default;

bool Program::has_uniform(std::string_view name) const {
    return std::ranges::any_of(state_->stages, [&](const ProgramStage& stage) {
        return glsl::find_uniform(*stage.shader, name).port != nullptr;
    });
}

void Program::set(std::string_view name, std::span<const double> numbers) {
    for_each_place(*state_, name, [&](ProgramStage& stage, const glsl::UniformPlace& place) {
        glsl::write_uniform(place, numbers, stage.uniforms);
    });
}

void Program::bind(std::string_view sampler_name, const Texture& texture, const Sampler& sampler) {
    ProgramStage::Binding binding{texture, sampler};
    if (is_integer(texture.format())) {
        binding.sampler.magnify = binding.sampler.minify = Filter::nearest;
        binding.sampler.mip = MipFilter::off;
    }
    for_each_place(*state_, sampler_name, [&](ProgramStage& stage, const glsl::UniformPlace& place) {
        check_suits(*place.port, texture.storage());
        stage.bindings[stage.uniforms[place.port->slot + place.element]] = binding;
    });
}

void Program::bind_block(std::string_view block_name, const BufferObject& buffer) {
    const auto has_block = [&](const ProgramStage& stage) {
        return std::ranges::count(stage.shader->uniforms, block_name, &glsl::Port::block) > 0;
    };
    if (block_name.empty() || std::ranges::none_of(state_->stages, has_block)) {
        fail("neither {} nor the shaders before it have a block '{}'", state_->fragment().shader->name, block_name);
    }
    state_->blocks.insert_or_assign(std::string(block_name), buffer);
}

}  // namespace tondo::gl
