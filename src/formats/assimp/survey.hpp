#pragma once

// A look at a file before Assimp reads it. It finds the place where one is cut short or nests too deeply. And because
// Assimp rounds coordinates to `float`, it moves meshes that lie far from the origin there.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/memory_budget.hpp"
#include "tondo/transform.hpp"

namespace tondo::assimp {

inline constexpr std::string_view binary_fbx_signature = "Kaydara FBX Binary";

struct Survey {
    std::string rewritten;  ///< The file with `origin` taken from every vertex; empty if that is zero.
    Vec3d origin{0, 0, 0};
    Axis up = Axis::y;  ///< These two only of a DAE file.
    double unit = 1;
};

Survey survey_dae(std::string_view file, int nesting);
Survey survey_fbx(std::string_view file, int nesting, const MemoryBudget& budget);

/// The x, y and z of a mesh's vertices, and the part of the file that holds them.
struct Coordinates {
    std::string_view source;
    std::vector<double> values;

    static Coordinates parse(std::string_view text, char separator);
    std::string as_text(char separator) const;
};

/// If the meshes, which are in the order of the file, are far from the origin, moves them and has `spell` write them.
Survey move_to_origin(std::string_view file, std::vector<Coordinates>& meshes,
                      const std::function<std::string(const Coordinates&)>& spell);

}  // namespace tondo::assimp
