#pragma once

#include <optional>
#include <string>

#include "tondo/frame.hpp"

namespace tondo {

/// Notes, before a renderer takes the scene, what could leave a picture of it empty.
class EmptyPictureCheck {
public:
    /// `is_framed` says that every camera is sure to have the scene in view.
    EmptyPictureCheck(const Scene& scene, const Options& options, bool is_framed);

    /// Why nothing shows in `frame`, if nothing does.
    std::optional<std::string> cause(const Frame& frame, const Camera& camera) const;

private:
    std::optional<std::string> cause_in_view(const Camera& camera) const;

    Size size_;
    bool has_elements_ = false;
    bool has_area_ = false;
    bool has_solid_material_ = false;
    bool has_one_sided_faces_ = false;
    bool has_own_geometry_stage_;
    std::optional<Color> background_;
    Bounds bounds_;  ///< Empty if it is framed.
};

}  // namespace tondo
