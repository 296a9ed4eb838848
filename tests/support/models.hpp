#pragma once

#include <gmock/gmock.h>

#include <string_view>

#include "tondo/vector.hpp"

namespace tondo::test {

/// A triangle that reaches to 4 along X and to 2 along Z, which is up in STL.
inline constexpr std::string_view triangle_stl = R"(solid
facet normal 0 -1 0
outer loop
vertex 0 0 0
vertex 4 0 0
vertex 0 0 2
endloop
endfacet
endsolid
)";

inline auto is_near(const Vec3d& expected, double tolerance = 1e-9) {
    return testing::FieldsAre(testing::DoubleNear(expected.x, tolerance), testing::DoubleNear(expected.y, tolerance),
                              testing::DoubleNear(expected.z, tolerance));
}

}  // namespace tondo::test
