#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/read.hpp"
#include "support/scratch.hpp"

namespace tondo::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// `text` with its first `from` turned into `to`.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// A PNG file of one pixel.
std::string grey_png(std::uint8_t level);

inline const std::vector<Vec3f> triangle_corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

/// Builds a glTF file. JSON is written with single quotes, which become double ones.
class GltfFile {
public:
    /// Accessor 0 holds `triangle_corners`, and node 0 draws mesh 0, whose one primitive has these members.
    static GltfFile with_triangle(const std::string& primitive = "'attributes':{'POSITION':0}");

    /// Appends an object with these members to a top-level array, and returns its index.
    std::string add(const std::string& array, const std::string& members);
    /// Adds members to the root.
    void set(const std::string& members) { root_ += ',' + members; }

    /// Appends to the buffer, and returns the members of a view of that.
    std::string store(std::string_view bytes);
    std::string add_view(std::string_view bytes, const std::string& more = "");
    /// An accessor with its own view. `more` begins with a comma.
    template <class T>
    std::string add_accessor(const std::vector<T>& values, int component_type, const std::string& type,
                             const std::string& more = "") {
        return add("accessors",
                   "'bufferView':" + add_view(bytes_of(values)) + ",'count':" + std::to_string(values.size()) +
                       ",'componentType':" + std::to_string(component_type) + ",'type':'" + type + "'" + more);
    }

    const std::string& buffer() const { return buffer_; }
    /// The buffer has this URI, unless it is empty.
    std::string json(const std::string& uri = "") const;
    std::string glb() const { return glb(json()); }
    std::string glb(std::string json) const;

    Scene read(const std::string& scene = "") const;
    /// Reads it with a part of its JSON replaced.
    Scene read_with(const std::string& from, const std::string& to) const;
    Primitive primitive() const { return read().meshes.at(0).primitives.at(0); }

private:
    std::map<std::string, std::vector<std::string>> arrays_;
    std::string root_;
    std::string buffer_;
};

/// A square of two triangles with normalised colours, compressed with Draco.
GltfFile draco_square();

/// The triangle, with positions and indices compressed by the meshopt `extension`.
GltfFile meshopt_triangle(const std::string& extension);

}  // namespace tondo::test
