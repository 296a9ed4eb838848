#pragma once

// Checked access to parsed JSON. Whatever is missing, of the wrong type or out of range throws an `Error` that begins
// with its path, such as `accessors[3].count`.

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "formats/text.hpp"

namespace tondo {

struct JsonTree;

/// A value of a `JsonDocument`, or a member that is absent or null. It is cheap to copy, and valid while the document
/// is. Threads may share it.
class Json {
public:
    explicit operator bool() const { return absent_key_.empty(); }

    /// Every member of an absent object is absent. `key` must outlive the result.
    Json operator[](std::string_view key) const;
    /// As glTF names them.
    Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
    /// None if the array is absent.
    std::vector<Json> elements() const;
    /// None if the object is absent.
    std::vector<std::pair<std::string_view, Json>> members() const;
    /// Throws if this is absent.
    Json required() const;

    bool flag_or_false() const;
    std::string_view text() const;
    std::string text_or_empty() const { return *this ? std::string(text()) : std::string(); }
    double number() const;
    double number_or(double fallback) const { return *this ? number() : fallback; }
    /// A whole number from 0 to 2^48, so that sums of a few, and products with a stride, cannot overflow.
    std::size_t size() const;
    std::size_t size_or(std::size_t fallback) const { return *this ? size() : fallback; }

    /// An array of exactly `count` numbers.
    template <std::size_t count>
    std::array<double, count> numbers() const {
        std::array<double, count> values{};
        read_numbers(values);
        return values;
    }

    /// An array with a number for each component of a `Vec2`, `Vec3` or `Vec4`.
    template <class Vector>
    Vector vector_or(const Vector& fallback) const {
        using Scalar = decltype(Vector::x);
        if (!*this) return fallback;
        return std::apply([](auto... components) { return Vector{static_cast<Scalar>(components)...}; },
                          numbers<sizeof(Vector) / sizeof(Scalar)>());
    }

    /// What this text stands for, among `choices`.
    template <class Meaning>
    Meaning choice(std::initializer_list<std::pair<std::string_view, Meaning>> choices) const {
        std::string known;
        for (const auto& [name, meaning] : choices) {
            if (name == text()) return meaning;
            known.append(known.empty() ? "" : ", ").append(name);
        }
        fail("{} is not one of {}", excerpt(text()), known);
    }

    template <class... Arguments>
    [[noreturn]] void fail(std::format_string<Arguments...> cause, Arguments&&... arguments) const {
        tondo::fail("{}: {}", path(), formatted(cause, std::forward<Arguments>(arguments)...));
    }

private:
    friend class JsonDocument;
    /// The bits of a simdjson element, whose header is too slow to compile in every file.
    using Handle = std::array<std::uintptr_t, 2>;

    Json(const JsonTree* tree, Handle handle, std::string_view absent_key = {})
        : tree_(tree), handle_(handle), absent_key_(absent_key) {}

    template <class T>
    T as(std::string_view description) const;
    void read_numbers(std::span<double> values) const;
    /// Searches from the root, so that values need not carry their paths.
    std::string path() const;

    const JsonTree* tree_;
    Handle handle_;  ///< For an absent member, of the object that lacks it.
    std::string_view absent_key_;
};

class JsonDocument {
public:
    /// Bad syntax throws `Error` with the line.
    explicit JsonDocument(std::string_view text, int nesting = limits::nesting);

    Json root() const;

private:
    std::shared_ptr<JsonTree> tree_;
};

}  // namespace tondo
