#pragma once

#include <memory>

#include "scene/pose.hpp"
#include "tondo/frame.hpp"

namespace tondo {

/// The colour pass as the options --vertex, --geometry, --fragment and --post make it.
class UserShaders {
public:
    /// Null if the options name no shader. `scene` must outlive the result. Throws `Error` if a shader does not
    /// compile.
    static std::unique_ptr<UserShaders> make(const Scene& scene, const Pose& pose, const Bounds& bounds,
                                             const Options& options);
    UserShaders() = default;
    UserShaders(const UserShaders&) = delete;
    UserShaders& operator=(const UserShaders&) = delete;
    virtual ~UserShaders() = default;

    virtual void set_moment(const Pose& pose, const Bounds& bounds, std::optional<double> time) = 0;

    // What the built-in renderer is to put in a frame, in place of what the options ask for.
    virtual bool needs(Pass pass) const = 0;
    virtual ColorForms needed_forms() const = 0;

    /// Replaces the colour of such a frame, and empties the passes that only the shaders needed.
    virtual void apply(const Camera& camera, Frame& frame, ColorForms forms) = 0;
};

}  // namespace tondo
