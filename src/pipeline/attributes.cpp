#include "pipeline/attributes.hpp"

#include "base/fail.hpp"

namespace tondo::gl {
namespace {

constexpr int max_components = 16;

std::size_t value_size(const Attribute& attribute) { return attribute.components * size_of(attribute.type); }
std::size_t stride_of(const Attribute& attribute) {
    return attribute.stride > 0 ? attribute.stride : value_size(attribute);
}

std::string name_of(const Attribute& attribute) {
    return attribute.name.empty() ? formatted("at location {}", attribute.location) : "'" + attribute.name + "'";
}

/// How many values it holds.
std::size_t length_of(const Attribute& attribute) {
    if (!attribute.buffer || attribute.components < 1 || attribute.components > max_components ||
        attribute.divisor < 0) {
        fail("the attribute {} needs a buffer, 1 to {} components and a divisor of at least 0", name_of(attribute),
             max_components);
    }
    const std::size_t size = attribute.buffer.bytes().size();
    if (attribute.offset > size || value_size(attribute) > size - attribute.offset) return 0;
    return (size - attribute.offset - value_size(attribute)) / stride_of(attribute) + 1;
}

template <class Number>
Floats read_numbers(const std::uint8_t* first, std::size_t stride, Ints index, bool is_real, bool is_normalized) {
    const float scale =
        is_normalized && std::is_integral_v<Number> ? 1.F / float(std::numeric_limits<Number>::max()) : 1;
    const LaneArray<std::int32_t> indices = index;
    std::array<float, lane_count> values;
    for (int lane = 0; lane < lane_count; ++lane) {
        Number number;
        std::memcpy(&number, first + indices[lane] * stride, sizeof number);
        values[lane] = static_cast<float>(number) * scale;
        if constexpr (std::is_integral_v<Number>) {
            if (is_normalized) values[lane] = std::max(values[lane], -1.F);
            if (!is_real) values[lane] = float_from_bits(static_cast<std::int32_t>(number));
        }
    }
    const Floats lanes = load(values.data());
    return is_real || std::is_integral_v<Number> ? lanes : float_from_bits(to_int(lanes));
}

// By `NumberType`.
constexpr std::array number_readers{read_numbers<float>,        read_numbers<std::int8_t>,   read_numbers<std::uint8_t>,
                                    read_numbers<std::int16_t>, read_numbers<std::uint16_t>, read_numbers<std::int32_t>,
                                    read_numbers<std::uint32_t>};

/// Puts the first `count` numbers of each lane's value into slots.
void read_values(const Attribute& attribute, std::size_t offset, Ints index, int count, bool is_real,
                 const VectorSlots& slots) {
    const std::span<const std::uint8_t> bytes = attribute.buffer.bytes();
    const std::uint8_t* const first = bytes.data() + attribute.offset + offset;
    const std::size_t stride = stride_of(attribute);
    const std::size_t size = size_of(attribute.type);
    const bool needs_no_conversion = size == sizeof(float) && is_real == (attribute.type == NumberType::float32);
    if (needs_no_conversion && (stride | attribute.offset) % sizeof(float) == 0 && bytes.size() < UINT32_MAX) {
        const auto [x, y, z, w] = Gather<Ints>(index * static_cast<std::int32_t>(stride / sizeof(float))).floats(first);
        const std::array words{x, y, z, w};
        for (int row = 0; row < count; ++row) slots.put(row, words[row]);
        return;
    }
    const auto read = number_readers.at(static_cast<std::size_t>(attribute.type));
    for (int row = 0; row < count; ++row) {
        slots.put(row, read(first + row * size, stride, index, is_real, attribute.is_normalized));
    }
}

Ints divided(Ints values, int divisor) {
    if (divisor == 1) return values;
    LaneArray<std::int32_t> lanes = values;
    for (std::int32_t& value : lanes.values) value /= divisor;
    return load(lanes.values.data());
}

}  // namespace

AttributeFetcher::AttributeFetcher(const VertexArray& array, const glsl::Shader& shader, int instances)
    : vertex_id_slot_(slot_of(shader.inputs, "gl_VertexID")),
      instance_id_slot_(slot_of(shader.inputs, "gl_InstanceID")) {
    for (const Attribute& attribute : array.attributes) {
        const std::size_t length = length_of(attribute);
        if (attribute.divisor == 0) {
            vertex_limit_ = std::min(vertex_limit_.value_or(length), length);
        } else if (instances > 0 && std::cmp_less_equal(length, (instances - 1) / attribute.divisor)) {
            fail("the attribute {} has {} values, too few for {} instances", name_of(attribute), length, instances);
        }
    }
    for (const glsl::Port& input : shader.inputs) {
        if (input.is_used && !input.name.starts_with("gl_")) add_feeds(array, input, shader.name);
    }
}

void AttributeFetcher::add_feeds(const VertexArray& array, const glsl::Port& input, const std::string& shader_name) {
    const auto at_location = [&](int location) -> const Attribute* {
        const auto found = std::ranges::find(array.attributes, location, &Attribute::location);
        return input.location == none || found == array.attributes.end() ? nullptr : &*found;
    };
    const Attribute* whole = at_location(input.location);
    const auto named = std::ranges::find(array.attributes, input.name, &Attribute::name);
    if (whole == nullptr && named != array.attributes.end()) whole = &*named;
    if (whole == nullptr && input.location == none) {
        fail("{}: no attribute is called '{}'; give the input a location, as in layout(location = 0)", shader_name,
             input.name);
    }
    for (int column = 0; column < input.columns * input.elements; ++column) {
        const bool is_in_whole = whole != nullptr && (column == 0 || whole->components >= (column + 1) * input.rows);
        feeds_.push_back({.attribute = is_in_whole ? whole : at_location(input.location + column),
                          .offset = is_in_whole ? column * input.rows * size_of(whole->type) : 0,
                          .slot = input.slot + column * input.rows,
                          .rows = input.rows,
                          .is_real = input.scalar == glsl::Scalar::real});
    }
}

void AttributeFetcher::fetch(Ints vertex, Ints instance, const VectorSlots& inputs) const {
    if (vertex_id_slot_ != none) inputs.put(vertex_id_slot_, vertex);
    if (instance_id_slot_ != none) inputs.put(instance_id_slot_, instance);
    for (const Feed& feed : feeds_) {
        const Attribute* const attribute = feed.attribute;
        const int count = attribute == nullptr ? 0 : std::min(attribute->components, feed.rows);
        if (count > 0) {
            const Ints index = attribute->divisor == 0 ? vertex : divided(instance, attribute->divisor);
            read_values(*attribute, feed.offset, index, count, feed.is_real, VectorSlots(inputs.at(feed.slot)));
        }
        // The other slots stay zero.
        if (count < 4 && feed.rows == 4) inputs.put(feed.slot + 3, feed.is_real ? float_bits(Floats(1)) : Ints(1));
    }
}

}  // namespace tondo::gl
