#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tondo/frame.hpp"
#include "tondo/options.hpp"
#include "tondo/progress.hpp"
#include "tondo/scene.hpp"
#include "tondo/stats.hpp"

namespace tondo {

/// Draws one scene, and keeps what it prepared from frame to frame. Use one from one thread at a time.
class TONDO_API Renderer {
public:
    /// Poses the scene at `options.time`, and decodes its textures. Throws `Error` if it is not sound.
    explicit Renderer(Scene scene, Options options = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    /// The views that the options ask for. Without camera options, it is one that frames the scene.
    std::vector<Camera> cameras() const;

    /// Renders the passes in `options.pass`.
    Frame render(const Camera& camera);
    /// The same, into the memory of an earlier frame.
    void render(const Camera& camera, Frame& frame, ColorForms forms = {});

    /// For the ray-traced modes.
    void set_monitor(ProgressMonitor monitor);

    /// The name of each value of the `id` pass.
    std::map<std::uint32_t, std::string> object_names() const;
    /// Totals since it was made.
    const Stats& stats() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tondo
