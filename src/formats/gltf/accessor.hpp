#pragma once

#include <array>
#include <span>
#include <vector>

#include "formats/gltf/document.hpp"

namespace tondo::gltf {

enum class Component : std::uint8_t { int8, uint8, int16, uint16, uint32, float32 };

std::size_t size_of(Component component);

/// Elements in memory, which are known to be all there.
struct Elements {
    SharedBytes data;
    Component component = Component::float32;
    std::size_t stride = 0;
};

/// An ascending list of the elements to read. An empty one reads them all.
using Selection = std::span<const std::uint32_t>;

using Matrix4f = std::array<float, 16>;  ///< Column by column.

/// A typed array of the file, checked against the bounds of its buffer views.
class Accessor {
public:
    /// The accessor that `reference` names.
    Accessor(const Document& document, Json reference);
    /// The same, with `count` elements that a decoder made in place of those that it names.
    Accessor(const Document& document, Json reference, Elements decoded, std::size_t count);

    std::size_t count() const { return count_; }
    /// Components in each element.
    std::size_t width() const { return width_; }
    /// Where the file names it, for messages.
    Json reference() const { return reference_; }
    /// Reads integers as fractions, whatever the file says.
    void assume_normalized() { normalized_ = true; }

    /// `Value` is `float`, `std::uint32_t`, a vector of either, or `Matrix4f`. It must suit the accessor's type, and
    /// only unsigned components are read as integers.
    template <class Value>
    std::vector<Value> read(Selection selection = {}) const;

private:
    struct Sparse {
        std::vector<std::uint32_t> indices;
        Elements values;
    };

    Elements locate(Json range, Component component, std::size_t width, std::size_t count) const;
    Sparse read_sparse(Json sparse) const;

    const Document* document_;
    Json reference_;
    Json json_ = document_->accessors.follow(reference_);
    std::size_t width_ = width_of(json_["type"]);
    bool normalized_ = json_["normalized"].flag_or_false();
    std::size_t count_;
    Elements elements_;  ///< Without data, they are all zero.
    Sparse sparse_;

    static std::size_t width_of(Json type);
};

}  // namespace tondo::gltf
