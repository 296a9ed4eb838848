#pragma once

// For finding out why a point lands where it does, and what a pixel sees.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "tondo/load.hpp"

namespace tondo {

/// Row by row. It multiplies a column vector.
using Matrix4 = std::array<std::array<double, 4>, 4>;

/// A point in one space, and the matrix that leads there from the space before.
struct ProbeStep {
    std::string space;
    std::vector<double> point;      ///< Not finite where the step divides by a w of 0.
    std::optional<Matrix4> matrix;  ///< None for the first space, and for the division by w.
};

struct PointProbe {
    /// Object, world, view, clip, NDC, screen and raster space.
    std::vector<ProbeStep> steps;
    double near = 0, far = 0;  ///< Of the clip space, which is the one that shaders get.
    bool is_in_picture = false;
};

/// Where a pixel's ray meets a triangle.
struct ProbeHit {
    double depth = 0;     ///< Along the view axis.
    double distance = 0;  ///< Along the ray.
    Vec3d position{};
    Vec3d normal{};  ///< Of the triangle's front, in the world.
    std::uint32_t id = 0;
    std::string object, material;
    int instance = 0, primitive = 0, triangle = 0;
    Vec3d barycentrics{};
    bool is_front = true;
    bool is_culled = false;  ///< It is the back of a single-sided material.
};

struct PixelProbe {
    Vec2d pixel{};
    Vec3d origin{}, direction{};
    std::vector<ProbeHit> hits;  ///< Nearest first.
};

/// A scene as the options pose it, through the first view that they choose.
class TONDO_API Probe {
public:
    /// `camera` stands in for that view.
    Probe(Scene scene, const Options& options, const std::optional<Camera>& camera = {});

    /// `point` is in the space of the node with that name or id, or without one in the world. Throws `UsageError` if
    /// there is no such node.
    PointProbe follow(const Vec3d& point, const std::string& object = {}) const;
    /// The centre of the top left pixel is (0, 0). A ray through an edge meets only one of the triangles there.
    PixelProbe look_through(const Vec2d& pixel) const;

private:
    Scene scene_;
    Size size_;
    std::optional<double> time_;
    Camera camera_;
};

TONDO_API std::string to_text(const PointProbe& probe);
TONDO_API std::string to_text(const PixelProbe& probe);
/// One line. A number that is not finite is `null`.
TONDO_API std::string to_json(const PointProbe& probe);
TONDO_API std::string to_json(const PixelProbe& probe);

/// What `tondo probe` is asked, as the command line spells it. Each may be empty.
struct ProbeQuestions {
    std::string point, object, pixel;
    bool wants_json = false;
};

/// Loads the inputs and gives the answers as one text. Without a point or a pixel, the middle pixel is taken.
TONDO_API std::string run_probe(const Loader& loader, const ProbeQuestions& questions);

}  // namespace tondo
