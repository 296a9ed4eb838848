#pragma once

// What the lines of an OBJ file say, with every index made absolute and checked.

#include <string_view>
#include <vector>

#include "formats/index_lists.hpp"
#include "tondo/scene.hpp"

namespace tondo::obj {

/// For a corner without texture coordinates or a normal.
inline constexpr std::uint32_t no_index = UINT32_MAX;

/// A statement that sets how the cells after it are drawn or grouped.
struct Change {
    enum class Kind : std::uint8_t { object, group, material, library, smoothing, topology, free_form };
    Kind kind;
    std::string_view text;     ///< What follows the keyword; for `topology`, the keyword.
    std::size_t cell, corner;  ///< How many its section has before it.
};

/// The faces, polylines and sets of points of a stretch of lines.
struct Section {
    Indices sizes;  ///< Corners of each cell.
    Indices positions;
    Indices uvs, normals;  ///< One a corner, or none.
    std::vector<Change> changes;
};

struct Statements {
    Buffer<Vec3d> positions;
    std::vector<Vec4f> colors;  ///< As written; one a position, or none.
    std::vector<Vec2f> uvs;
    std::vector<Vec3f> normals;
    std::vector<Section> sections;
};

/// Reads stretches of the file in parallel. Names point into `text`.
Statements read_statements(std::string_view text);

}  // namespace tondo::obj
