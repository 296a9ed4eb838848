#pragma once

// One thread's paths from the eye, from the film and back to it.

#include "trace/film.hpp"
#include "trace/lens.hpp"
#include "trace/wave.hpp"

namespace tondo {

class Rivals;

/// What all the waves of one picture share.
struct Exposure {
    TraceData scene;
    const Rays& rays;
    LensData lens;
    Size size;
    std::int32_t seed;
    Film& film;
    bool pixels_sample_alike = false;  ///< If so, there is no noise.

    Vec2<int> center_pixel() const { return {size.width / 2, size.height / 2}; }
};

class Wavefront {
public:
    /// Both must outlive it.
    explicit Wavefront(const Exposure& exposure, Rivals* rivals = nullptr);

    /// Adds `samples` more to each pixel of `blocks`, by path tracing.
    void add_samples(std::span<const int> blocks, int samples);
    /// The same, with steps of another kind. A path's slot, modulo `samples`, counts those of its pixel.
    void add_samples(std::span<const int> blocks, int samples, const Wave::Shade& shade);
    std::uint64_t ray_count() const { return wave_.ray_count; }

    // What `Bounce` sends here.
    using Lanes = TwinMask;
    using Rgb = Vec3<TwinFloats>;
    void add(const Path<TwinFloats>& path, const Rgb& radiance, const Lanes& lanes);
    /// `history` is what the light went through before, as `state_after` reads it.
    void connect(const Path<TwinFloats>& path, const Connection<TwinFloats>& connection, int light, const Lanes& lanes,
                 const TwinInts& history = no_events);
    void guide(const Path<TwinFloats>& path, const Rgb& albedo, const Rgb& normal, const Lanes& lanes);
    void extend(const Path<TwinFloats>& path, const Lanes& lanes);
    void dive(const Path<TwinFloats>& path, const Rgb& color, const Hit<TwinFloats>& hit, const Lanes& lanes);
    Rivals* rivals() const { return rivals_; }

    /// Light that scatters towards the path, and needs no shadow ray.
    void gather(const Path<TwinFloats>& path, const Rgb& diffuse, const Rgb& specular, const TwinInts& history,
                const Lanes& lanes);
    /// Traces rays that have not yet met anything. Those that leave the scene uncover the background.
    void look(const Path<TwinFloats>& path, const Lanes& lanes);

private:
    template <Lane Float>
    struct Start {
        Vec2<Float> pixel;
        IntOf<Float> seed, index;
        Float brightness;
    };

    void launch(std::span<const int> blocks, int samples);
    void launch_vector(int first, int end);
    void receive(const Path<TwinFloats>& path, int lane, const Vec3f& diffuse, const Vec3f& specular,
                 const TwinInts& history);
    void add_to_passes(int slot, int state, const Vec3f& radiance);
    void deliver(int samples);

    const Exposure& exposure_;
    const TraceData& scene_;
    Rivals* rivals_;
    Wave wave_;
    int samples_ = 0;
    std::vector<std::size_t> pixels_;  ///< Slot i is a sample of the pixel at i / `samples_`.
    std::vector<FilmSample> slots_;
    std::vector<Vec3f> slot_passes_;  ///< By slot, so that a pixel's sums do not depend on what shares its wave.
    Columns<Start> starts_{Wave::capacity};
};

}  // namespace tondo
