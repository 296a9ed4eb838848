#pragma once

#include "trace/rounds.hpp"
#include "trace/wavefront.hpp"

namespace tondo {

/// One way to sample one picture. The picture is sampled in rounds, and each round in jobs that own their pixels.
class Integrator {
public:
    struct Job {
        std::span<const int> blocks;
        int samples;               ///< For each pixel.
        std::uint64_t first_path;  ///< How many paths the jobs before it have.
    };

    Integrator() = default;
    Integrator(const Integrator&) = delete;
    Integrator& operator=(const Integrator&) = delete;
    virtual ~Integrator() = default;

    virtual int default_samples() const { return default_path_samples; }
    /// Begins a round, after `done` samples a pixel, and returns how many more it takes: from 1 to `most`.
    virtual int begin_round(int done, int most) = 0;
    virtual void sample(const Job& job, int worker) = 0;
    /// Adds what is not on the film.
    virtual void finish(Radiance& /*radiance*/) const {}
    virtual std::uint64_t ray_count() const = 0;
};

/// Each thread's memory, made when the thread first needs it.
template <class Worker>
class Workers {
public:
    explicit Workers(int threads) : workers_(threads) {}

    template <class... Arguments>
    Worker& get(int worker, Arguments&... arguments) {
        if (!workers_[worker]) workers_[worker] = std::make_unique<Worker>(arguments...);
        return *workers_[worker];
    }

    std::uint64_t ray_count() const {
        std::uint64_t count = 0;
        for (const std::unique_ptr<Worker>& worker : workers_) count += worker ? worker->ray_count() : 0;
        return count;
    }

private:
    std::vector<std::unique_ptr<Worker>> workers_;
};

// Their arguments must outlive them. `focus` is the point that the picture is about.

std::unique_ptr<Integrator> make_path_integrator(Exposure& exposure);
std::unique_ptr<Integrator> make_whitted_integrator(Exposure& exposure, const PreparedScene& prepared,
                                                    const TracedScene& scene);
/// For `Mode::bidirectional` and `Mode::photon`. `brightness` is the factor with which the picture will be shown.
std::unique_ptr<Integrator> make_two_way_integrator(Exposure& exposure, const TracedScene& scene,
                                                    const Options& options, const Vec3f& focus, float brightness);

}  // namespace tondo
