#pragma once

// What the elements of a file mean.

#include "formats/index_lists.hpp"
#include "formats/ply/rows.hpp"
#include "tondo/scene.hpp"

namespace tondo::ply {

/// The faces, strips or edges of one element.
struct Cells {
    Topology topology = Topology::triangles;
    Indices corners;  ///< Vertices, cell after cell.
    Indices sizes;    ///< Corners of each cell.
    // Each of these may be empty.
    std::vector<Vec2f> corner_uvs;
    std::vector<Vec4f> colors;  ///< One a cell.
    Indices textures;           ///< One a cell: an index into `Header::texture_files`.
};

struct Contents {
    Vec3d origin{0, 0, 0};
    Primitive vertices;        ///< Without indices.
    std::vector<Cells> cells;  ///< None is empty, and every corner names a vertex.
};

/// Reads every element of the file.
Contents read_elements(const Header& header, RowReader& rows);

}  // namespace tondo::ply
