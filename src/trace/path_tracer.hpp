#pragma once

#include <memory>

#include "prepare/prepared_scene.hpp"
#include "tondo/progress.hpp"
#include "tondo/stats.hpp"
#include "trace/shares.hpp"
#include "trace/sights.hpp"

namespace tondo {

class PathTracer {
public:
    /// Builds the hierarchy and the light tree. `scene` and `stats` must outlive it.
    PathTracer(const PreparedScene& scene, Stats& stats);
    ~PathTracer();

    /// Samples in rounds, each over all the pixels that still need it. `exposure` is the factor with which the picture
    /// will be shown. Of a `share`, only the rows are sampled, and they are not denoised.
    Radiance render(const Camera& camera, const Options& options, float exposure, const ProgressMonitor& monitor,
                    const std::optional<Share>& share = std::nullopt);
    /// What `render` gives for the whole, from what `cut_share` took of it for each share.
    static Radiance join(std::span<const std::vector<Image<float>>> shares, const Options& options, float exposure,
                         Stats& stats);

    /// Whether its rays see anything that the rasteriser has only triangles for.
    static bool sees_more(const PreparedScene& scene);
    void for_each_sight(const View& view, const Options& options, const SightVisitor& visit);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tondo
