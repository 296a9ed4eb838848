#include "base/fail.hpp"
#include "prepare/view.hpp"
#include "tondo/pipeline.hpp"

namespace tondo::gl {

Matrix matrix_of(const Transform& transform) {
    const auto& [x, y, z, origin] = transform;
    return {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1};
}

Matrix projection_matrix(const Projection& projection, Size size, double near, double far) {
    const View view({.projection = projection}, size, {});
    if (!(far > near && (near > 0 || view.is_orthographic))) fail("cannot project from {} to {}", near, far);
    const double depth_scale = (view.is_orthographic ? 2 : far + near) / (far - near);
    const double depth_offset = (view.is_orthographic ? far + near : 2 * far * near) / (near - far);
    const Vec2d center = convert<double>(view.center_pixel()) + 0.5;

    Matrix matrix = matrix_of(view.projection);
    for (std::size_t first = 0; first < matrix.size(); first += 4) {
        const Vec4d column{matrix[first], matrix[first + 1], matrix[first + 2], matrix[first + 3]};
        const double w = view.is_orthographic ? column.w : column.z;
        matrix[first] = (column.x + center.x * w) * 2 / size.width - w;
        matrix[first + 1] = w - (column.y + center.y * w) * 2 / size.height;
        matrix[first + 2] = column.z * depth_scale + column.w * depth_offset;
        matrix[first + 3] = w;
    }
    return matrix;
}

}  // namespace tondo::gl
