#include "formats/gltf/accessor.hpp"

#include <algorithm>
#include <limits>

#include "base/bytes.hpp"
#include "base/limits.hpp"

namespace tondo::gltf {
namespace {

/// Calls `visit` with a zero of the type that stores `component`.
template <class Visit>
auto with_stored_type(Component component, const Visit& visit) {
    switch (component) {
        case Component::int8:
            return visit(std::int8_t{});
        case Component::uint8:
            return visit(std::uint8_t{});
        case Component::int16:
            return visit(std::int16_t{});
        case Component::uint16:
            return visit(std::uint16_t{});
        case Component::uint32:
            return visit(std::uint32_t{});
        default:
            return visit(float{});
    }
}

Component component_of(Json code) {
    switch (code.size()) {
        case 5120:
            return Component::int8;
        case 5121:
            return Component::uint8;
        case 5122:
            return Component::int16;
        case 5123:
            return Component::uint16;
        case 5125:
            return Component::uint32;
        case 5126:
            return Component::float32;
        default:
            code.fail("{} is not a component type", code.size());
    }
}

bool is_unsigned(Component component) {
    return with_stored_type(component, [](auto stored) { return std::is_unsigned_v<decltype(stored)>; });
}

template <class Value>
using ScalarOf = std::conditional_t<std::is_same_v<Value, std::uint32_t> || std::is_same_v<Value, Vec4<std::uint32_t>>,
                                    std::uint32_t, float>;

template <class Value>
constexpr std::size_t components_in = sizeof(Value) / sizeof(ScalarOf<Value>);  // NOLINT(bugprone-sizeof-expression)

template <class Scalar, class Stored>
Scalar convert_component(Stored stored, bool normalized) {
    if constexpr (std::is_floating_point_v<Scalar> && std::is_integral_v<Stored>) {
        constexpr auto largest = static_cast<float>(std::numeric_limits<Stored>::max());
        if (normalized) return std::max(static_cast<float>(stored) / largest, -1.0F);
    }
    return static_cast<Scalar>(stored);  // NOLINT(bugprone-signed-char-misuse): it is a number
}

template <class Stored, class Value>
void convert_from(const Elements& elements, bool normalized, Selection selection, std::span<Value> values) {
    using Scalar = ScalarOf<Value>;
    const std::uint8_t* const first = elements.data.bytes.data();
    const std::size_t stride = elements.stride;
    if (std::is_same_v<Stored, Scalar> && stride == sizeof(Value) && selection.empty()) {
        std::memcpy(values.data(), first, values.size_bytes());
        return;
    }
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::uint8_t* const element = first + stride * (selection.empty() ? index : selection[index]);
        std::array<Scalar, components_in<Value>> components;
        for (std::size_t at = 0; at < components.size(); ++at) {
            components[at] =
                convert_component<Scalar>(load_unaligned<Stored>(element + at * sizeof(Stored)), normalized);
        }
        values[index] = std::bit_cast<Value>(components);
    }
}

template <class Value>
std::vector<Value> convert(const Elements& elements, bool normalized, std::size_t count, Selection selection = {}) {
    std::vector<Value> values(count);
    if (count == 0 || elements.data.bytes.empty()) return values;
    with_stored_type(elements.component, [&](auto stored) {
        convert_from<decltype(stored), Value>(elements, normalized, selection, values);
    });
    return values;
}

}  // namespace

std::size_t size_of(Component component) {
    return with_stored_type(component, [](auto stored) { return sizeof stored; });
}

// MAT2 and MAT3, the only types whose columns are padded, are not the type of anything that is drawn.
std::size_t Accessor::width_of(Json type) {
    return type.choice<std::size_t>({{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}});
}

Accessor::Accessor(const Document& document, Json reference)
    : document_(&document), reference_(reference), count_(json_["count"].size()) {
    if (count_ > 3 * limits::primitive_size) {
        json_["count"].fail("is {}, above the limit of {}", count_, 3 * limits::primitive_size);
    }
    elements_.component = component_of(json_["componentType"]);
    if (json_["bufferView"]) elements_ = locate(json_, elements_.component, width_, count_);
    if (json_["sparse"]) sparse_ = read_sparse(json_["sparse"]);
}

Accessor::Accessor(const Document& document, Json reference, Elements decoded, std::size_t count)
    : document_(&document), reference_(reference), count_(count), elements_(std::move(decoded)) {
    if (elements_.stride != width_ * size_of(elements_.component)) {
        json_["type"].fail("{} is not the type of the compressed data", json_["type"].text());
    }
}

Elements Accessor::locate(Json range, Component component, std::size_t width, std::size_t count) const {
    const BufferView& view = document_->view(range["bufferView"]);
    const std::size_t size = width * size_of(component);
    const std::size_t stride = view.stride == 0 ? size : view.stride;
    if (stride < size) range.fail("its elements take {} bytes, but its buffer view's byteStride is {}", size, stride);
    const std::size_t offset = range["byteOffset"].size_or(0);
    const std::size_t end = offset + (count == 0 ? 0 : (count - 1) * stride + size);
    if (end > view.data.bytes.size()) {
        range.fail("its {} elements end at byte {}, but bufferViews[{}] has {}", count, end, range["bufferView"].size(),
                   view.data.bytes.size());
    }
    return {{view.data.owner, view.data.bytes.subspan(offset)}, component, stride};
}

Accessor::Sparse Accessor::read_sparse(Json sparse) const {
    const std::size_t count = sparse["count"].size();
    if (count > count_) sparse["count"].fail("is {}, but the accessor has {} elements", count, count_);
    const Json indices = sparse["indices"];
    const Component index_type = component_of(indices["componentType"]);
    if (!is_unsigned(index_type)) indices["componentType"].fail("must be an unsigned integer type");

    document_->budget.claim(count * sizeof(std::uint32_t), sparse);
    Sparse result{convert<std::uint32_t>(locate(indices, index_type, 1, count), false, count),
                  locate(sparse["values"], elements_.component, width_, count)};
    for (const std::uint32_t index : result.indices) {
        if (index >= count_) indices.fail("holds {}, but the accessor has {} elements", index, count_);
    }
    return result;
}

template <class Value>
std::vector<Value> Accessor::read(Selection selection) const {
    if (width_ != components_in<Value>) {
        reference_.fail("needs elements of {} components, but accessors[{}] is {}", components_in<Value>,
                        reference_.size(), json_["type"].text());
    }
    if (std::is_integral_v<ScalarOf<Value>> && !is_unsigned(elements_.component)) {
        reference_.fail("needs unsigned integers, which accessors[{}] does not hold", reference_.size());
    }
    const std::size_t count = selection.empty() ? count_ : selection.size();
    document_->budget.claim(count * sizeof(Value), json_);
    std::vector<Value> values = convert<Value>(elements_, normalized_, count, selection);

    const std::vector<Value> replacements = convert<Value>(sparse_.values, normalized_, sparse_.indices.size());
    for (std::size_t entry = 0; entry < replacements.size(); ++entry) {
        const std::uint32_t index = sparse_.indices[entry];
        if (selection.empty()) {
            values[index] = replacements[entry];
        } else if (const auto at = std::ranges::lower_bound(selection, index); at != selection.end() && *at == index) {
            values[at - selection.begin()] = replacements[entry];
        }
    }
    return values;
}

template std::vector<std::uint32_t> Accessor::read(Selection) const;
template std::vector<Vec4<std::uint32_t>> Accessor::read(Selection) const;
template std::vector<float> Accessor::read(Selection) const;
template std::vector<Vec2f> Accessor::read(Selection) const;
template std::vector<Vec3f> Accessor::read(Selection) const;
template std::vector<Vec4f> Accessor::read(Selection) const;
template std::vector<Matrix4f> Accessor::read(Selection) const;

}  // namespace tondo::gltf
