#include "glsl/uniforms.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/fail.hpp"

namespace tondo::glsl {
namespace {

std::int32_t word_of(double number, const Port& port) {
    if (port.scalar == Scalar::real) return std::bit_cast<std::int32_t>(static_cast<float>(number));
    if (port.scalar == Scalar::boolean) return number != 0 ? 1 : 0;
    const double lowest = port.scalar == Scalar::integer ? -0x1p31 : 0;
    if (!(number >= lowest && number < lowest + 0x1p32 && number == std::floor(number))) {
        fail("the uniform '{}' is of type {}, which cannot hold {}", port.name, type_name(port), number);
    }
    return static_cast<std::int32_t>(static_cast<std::int64_t>(number));
}

}  // namespace

UniformPlace find_uniform(const Shader& shader, std::string_view name) {
    if (const Port* const whole = find_port(shader.uniforms, name)) return {whole};
    const std::size_t bracket = name.rfind('[');
    if (bracket == std::string_view::npos || !name.ends_with(']')) return {};
    const Port* const port = find_port(shader.uniforms, name.substr(0, bracket));
    int element = -1;
    const bool is_number = std::from_chars(&name[bracket + 1], &name.back(), element).ptr == &name.back();
    return port != nullptr && is_number && element >= 0 && element < port->elements ? UniformPlace{port, element}
                                                                                    : UniformPlace{};
}

void write_uniform(const UniformPlace& place, std::span<const double> numbers, std::span<std::int32_t> uniforms) {
    const Port& port = *place.port;
    if (port.scalar == Scalar::sampler) fail("the uniform '{}' is a sampler: give it a texture", port.name);
    const std::size_t size = port.rows * port.columns;
    if (numbers.empty() || numbers.size() % size != 0 || numbers.size() > size * (port.elements - place.element)) {
        fail("the uniform '{}' is of type {}, which does not take {} number{}", port.name, type_name(port),
             numbers.size(), numbers.size() == 1 ? "" : "s");
    }
    std::size_t word = port.slot + place.element * size;
    for (const double number : numbers) uniforms[word++] = word_of(number, port);
}

void read_block(const Shader& shader, std::string_view block, std::span<const std::uint8_t> buffer,
                std::span<std::int32_t> uniforms) {
    for (const Port& port : shader.uniforms) {
        if (port.block != block) continue;
        for (int word = 0; word < port.words(); ++word) {
            const int column = word / port.rows;
            const std::size_t at = port.layout.offset + column / port.columns * port.layout.element_stride +
                                   column % port.columns * port.layout.column_stride +
                                   word % port.rows * port.layout.row_stride;
            if (at + sizeof(std::int32_t) > buffer.size()) {
                fail("the buffer of the block '{}' has {} bytes, and ends before '{}' does", block, buffer.size(),
                     port.name);
            }
            std::memcpy(&uniforms[port.slot + word], &buffer[at], sizeof(std::int32_t));
        }
    }
}

std::string type_name(const Port& port) {
    constexpr std::array scalars{"float", "int", "uint", "bool"};
    constexpr std::array prefixes{"", "i", "u", "b"};
    const auto kind = static_cast<std::size_t>(port.scalar);
    std::string name;
    if (port.scalar == Scalar::sampler) {
        name = formatted("{}sampler{}{}", port.sampler.is_integer ? "i" : "", port.sampler.is_cube ? "Cube" : "2D",
                         port.sampler.is_shadow ? "Shadow" : "");
    } else if (port.columns > 1) {
        name = formatted("mat{}{}", port.columns, port.rows == port.columns ? "" : formatted("x{}", port.rows));
    } else {
        name = port.rows == 1 ? scalars[kind] : formatted("{}vec{}", prefixes[kind], port.rows);
    }
    return port.elements > 1 ? formatted("{}[{}]", name, port.elements) : name;
}

}  // namespace tondo::glsl
