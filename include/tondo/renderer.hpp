#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tondo/edit.hpp"
#include "tondo/frame.hpp"
#include "tondo/options.hpp"
#include "tondo/progress.hpp"
#include "tondo/scene.hpp"
#include "tondo/stats.hpp"

namespace tondo {

/// Some rows of the light of a ray-traced picture, before it is denoised and finished.
using SampledShare = std::vector<Image<float>>;

/// Draws one scene, and keeps what it prepared from frame to frame. Use one from one thread at a time.
class TONDO_API Renderer {
public:
    /// Poses the scene at `options.time`, and decodes its textures. Throws `Error` if it is not sound.
    explicit Renderer(Scene scene, Options options = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    /// The time of the last key of the animations that play, in seconds.
    double duration() const;
    /// Poses the scene anew, and keeps its textures and rigid meshes. None is the default pose.
    void set_time(std::optional<double> seconds);

    /// Takes up the changes to `scene` since it was last given, and keeps what they do not touch, the metered exposure
    /// too. After an `Error` from this or the next, the renderer is fit only to be destroyed.
    void update(const Scene& scene, const SceneChanges& changes = {});
    /// Keeps what the new options do not touch. `scene` is as it was last given.
    void set_options(const Scene& scene, Options options);

    /// The views that the options ask for. Without camera options, it is one that frames the scene: as it is, or at
    /// all of `times`.
    std::vector<Camera> cameras(std::span<const double> times = {}) const;

    /// Renders the passes in `options.pass`.
    Frame render(const Camera& camera);
    /// The same, into the memory of an earlier frame.
    void render(const Camera& camera, Frame& frame, ColorForms forms = {});

    /// Names the cameras of the next calls of `render`, so that a GPU can sample small pictures together. They come out
    /// the same.
    void expect(std::span<const Camera> cameras);

    /// Into how many shares a picture can be cut, for other renderers of the same scene and options to sample. It is 1
    /// but in the path mode without a time limit.
    int most_shares() const;
    SampledShare sample_share(const Camera& camera, int index, int count);
    /// Makes the next `render`, from the same camera, finish all of a picture's shares in place of tracing it. The
    /// result is the same.
    void take_shares(const Camera& camera, std::span<const SampledShare> shares);

    /// 1 at each pixel where the `id` pass would show `object` if nothing hid it, and elsewhere 0.
    Image<std::uint8_t> whole_mask(const Camera& camera, std::uint32_t object);

    /// Meters the exposure as a first frame from `camera` would, unless that has been done. Gives the factor,
    /// or none if it is still to be metered, because this view has no light in it.
    std::optional<float> meter(const Camera& camera);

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
