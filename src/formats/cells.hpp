#pragma once

// A mesh as PLY and OFF have it: one list of vertices, and cells that join them and may have values of their own.

#include "formats/index_lists.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// Polygons or edges.
struct Cells {
    Topology topology = Topology::triangles;
    Indices corners;  ///< Vertices, cell after cell.
    Indices sizes;    ///< Corners of each cell.
    // Each of these may be empty.
    std::vector<Vec2f> corner_uvs;
    std::vector<Vec4f> colors;               ///< One a cell.
    Indices textures;                        ///< One a cell: the number of its texture.
    std::vector<ScalarProperty> properties;  ///< Each has one value a cell.
};

struct Contents {
    Vec3d origin{0, 0, 0};
    Primitive vertices;        ///< Without indices.
    std::vector<Cells> cells;  ///< None is empty, and every corner names a vertex.
};

/// Vertices without cells are a point cloud. The `material` of each primitive is the number of its texture.
std::vector<Primitive> make_primitives(Contents contents);

}  // namespace tondo
