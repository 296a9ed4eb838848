#include "pipeline/link.hpp"

#include "base/fail.hpp"
#include "glsl/uniforms.hpp"

namespace tondo::gl {
namespace {

const glsl::Port* find_output(const glsl::Shader& from, const glsl::Port& input) {
    const auto same_place = std::ranges::find(from.outputs, input.location, &glsl::Port::location);
    if (input.location != none && same_place != from.outputs.end()) return &*same_place;
    return glsl::find_port(from.outputs, input.name);
}

std::string own_names(std::span<const glsl::Port> ports) {
    std::string names;
    for (const glsl::Port& port : ports) {
        if (!port.name.starts_with("gl_")) names += (names.empty() ? "" : ", ") + port.name;
    }
    return names.empty() ? "none" : names;
}

}  // namespace

Link::Link(const glsl::Shader& from, const glsl::Shader& to, glsl::Stage to_stage) {
    const auto written = [&](std::string_view name) { return glsl::find_used_port(from.outputs, name); };
    if (to_stage == glsl::Stage::fragment && written("gl_Position") == nullptr) {
        fail("{}: the shader never writes gl_Position", from.name);
    }
    add(written("gl_Position"));
    words.resize(4);

    for (const glsl::Port& input : to.inputs) {
        const bool is_built_in = input.name.starts_with("gl_");
        const glsl::Port* const output = find_output(from, input);
        if (!input.is_used || (is_built_in && output == nullptr)) continue;
        if (output == nullptr) {
            fail("{}: the input '{}' is not an output of {}, which has: {}", to.name, input.name, from.name,
                 own_names(from.outputs));
        }
        if (!is_built_in && glsl::type_name(input) != glsl::type_name(*output)) {
            fail("{}: the input '{}' is of type {}, but in {} it is of type {}", to.name, input.name,
                 glsl::type_name(input), from.name, glsl::type_name(*output));
        }
        connect(*output, input);
    }
    if (to_stage == glsl::Stage::fragment) {
        point_size = add(written("gl_PointSize"));
        layer = add(written("gl_Layer"));
        for (int word = add(written("gl_ClipDistance")); word != none && word < stride(); ++word) {
            clip_distances.push_back(word);
        }
    }
    words.resize((words.size() + 3) / 4 * 4);
}

/// Returns the first word, or `none` for null.
int Link::add(const glsl::Port* output) {
    if (output == nullptr) return none;
    for (int word = 0; word < output->words(); ++word) words.push_back({output->slot + word});
    return stride() - output->words();
}

void Link::connect(const glsl::Port& output, const glsl::Port& input) {
    for (int word = 0; word < std::min(output.words(), input.words()); ++word) {
        words.push_back({output.slot + word, input.slot + word, input.vertex_stride, input.interpolation});
    }
}

std::vector<ColorOutput> color_outputs(const glsl::Shader& fragment) {
    std::vector<ColorOutput> outputs;
    for (const glsl::Port& port : fragment.outputs) {
        if (!port.is_used || port.name == "gl_FragDepth") continue;
        for (int element = 0; element < std::min(port.elements, max_color_targets); ++element) {
            const int location = std::max(port.location, 0) + element;
            const auto taken = std::ranges::find(outputs, location, &ColorOutput::location);
            if (taken != outputs.end()) {
                fail("{}: give the outputs '{}' and '{}' different locations, as in layout(location = 1)",
                     fragment.name, taken->name, port.name);
            }
            if (location >= max_color_targets) {
                fail("{}: the location of '{}' is not below {}", fragment.name, port.name, max_color_targets);
            }
            outputs.push_back(
                {port.name, location, port.slot + element * port.rows, port.rows, port.scalar != glsl::Scalar::real});
        }
    }
    return outputs;
}

}  // namespace tondo::gl
