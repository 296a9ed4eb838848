#pragma once

// What one model part of a 3MF package says: the core, and the materials and production extensions.

#include <array>
#include <map>
#include <string>
#include <vector>

#include "formats/index_lists.hpp"
#include "formats/local_positions.hpp"
#include "formats/xml_scanner.hpp"
#include "tondo/scene.hpp"

namespace tondo::three_mf {

using Id = std::uint32_t;
inline constexpr Id no_id = UINT32_MAX;

struct TextureFile {
    std::string path;
    Sampler sampler;
};

/// A list of base materials, colours, mixtures, texture coordinates, or stacks of those.
struct PropertyGroup {
    std::vector<Vec4f> colors;  ///< Linear.
    bool is_material = false;   ///< If not, alpha counts only between layers.

    Id texture = no_id;
    std::vector<Vec2f> uvs;

    std::vector<Id> layers;        ///< Groups, from the bottom up.
    std::vector<bool> multiplies;  ///< For each layer but the first; otherwise it covers those below.
    std::vector<Indices> stacks;   ///< An index into each layer; missing ones are 0.
};

/// A group, and the entry of it at each corner of a triangle.
struct Paint {
    Id group = no_id;
    std::array<std::uint32_t, 3> entries{};
};

/// A component of an object, or an item of the build.
struct Reference {
    std::string part;  ///< Empty for the same one.
    Id object;
    Transform transform;
};

struct Object {
    std::string name;
    Paint paint;
    PositionList vertices;
    Indices corners;
    std::vector<Paint> paints;  ///< Of the triangles up to the last that has its own.
    std::vector<Reference> components;
};

struct Resources {
    double unit = 0.001;
    std::map<Id, TextureFile> textures;
    std::map<Id, PropertyGroup> groups;
    std::map<Id, Object> objects;
    std::vector<Reference> build;
    bool has_unsupported_shapes = false;
};

Resources read_resources(XmlScanner xml);

}  // namespace tondo::three_mf
