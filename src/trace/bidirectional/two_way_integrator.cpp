// Bidirectional path tracing, and progressive photon mapping (Knaus and Zwicker 2011) weighed against path tracing.

#include "base/parallel.hpp"
#include "trace/bidirectional/rivals.hpp"
#include "trace/integrator.hpp"

namespace tondo {
namespace {

/// The width of a pixel at a point.
float pixel_width(const Exposure& exposure, const Vec3f& point) {
    const float density = Sighting<float>::of(exposure.lens.keys[exposure.lens.keys.size() / 2], point, {0, 0}).density;
    return density > 0 && density < 1e24F ? 1 / std::sqrt(density) : 1e-3F;
}

/// Photons are only for lenses. Other paths also go to what the picture shows, and to all of the scene.
std::vector<Target> choose_targets(const Exposure& exposure, const TracedScene& scene, Mode mode, const Vec3f& focus) {
    std::vector<Target> targets = find_lenses(scene);
    if (mode == Mode::photon || scene.parts().empty()) return targets;
    for (Target& target : targets) target.weight /= 2;
    const float rest = targets.empty() ? 0.5F : 0.25F;
    Bounds bounds;
    for (const Part& part : scene.parts()) bounds.add(scene.bounds_of(part));
    const Target all = Target::around(bounds, rest);
    const float seen =
        pixel_width(exposure, focus) * std::hypot(to_float(exposure.size.width), to_float(exposure.size.height)) / 2;
    targets.insert(targets.end(), {all, seen < all.radius ? Target{focus, seen, rest} : all});
    return targets;
}

class TwoWayIntegrator : public Integrator {
public:
    TwoWayIntegrator(Exposure& exposure, const TracedScene& scene, const Options& options, const Vec3f& focus,
                     float brightness)
        : exposure_(exposure),
          lens_(exposure.lens),
          emission_(scene, choose_targets(exposure, scene, options.mode, focus)),
          disperses_(std::ranges::any_of(scene.parts(),
                                         [](const Part& part) {
                                             return part.material->features.has(Feature::solid_glass) &&
                                                    part.material->extra.dispersion > 0;
                                         })),
          first_radius_(static_cast<float>(options.photon_radius) * pixel_width(exposure, focus)),
          photon_count_(options.photons.value_or(
              static_cast<int>(std::clamp<std::size_t>(exposure.size.area(), 1 << 14, 1 << 20)))) {
        if (options.mode == Mode::photon) {
            round_.photons = &photons_;
        } else {
            // A vertex is joined to one of its job's, of which each path has about two.
            round_.strategies = {.joins = 0.5F, .sightings = static_cast<float>(exposure.size.area())};
            splats_.emplace(exposure.size, exposure.film.contents().light_paths, brightness);
        }
    }

    int default_samples() const override { return 32; }

    int begin_round(int done, int most) override {
        // Paths can meet only if they have the same time and wavelength, so a round has one of each.
        const Vec2f moment = Sequence<float>::at(exposure_.seed, round_count_).pair(0);
        const float time = lens_.has_time ? moment.x : 0;
        key_ = lens_at(lens_.keys, time);
        exposure_.lens = {{&key_, 1}, lens_.filter, lens_.has_aperture, false, time};
        if (disperses_) exposure_.scene.shared_band = moment.y;

        if (round_.photons != nullptr && !emission_.is_dark()) send_photons();
        ++round_count_;
        return std::min(lens_.has_time || disperses_ || done == 0 ? 1 : 2, most);
    }

    void sample(const Job& job, int index) override {
        Worker& worker = workers_.get(index, round_);
        if (splats_ && !emission_.is_dark()) {
            const int count = static_cast<int>(job.blocks.size()) * FilmBlock::pixel_count * job.samples;
            worker.light_tracer.send_paths(job.first_path, count, worker.rivals.light_vertices, *splats_);
            worker.rivals.choices = {hash(hash(exposure_.seed, round_count_), job.blocks[0])};
        }
        worker.wavefront.add_samples(job.blocks, job.samples);
    }

    void finish(Radiance& radiance) const override {
        if (splats_) splats_->develop(radiance);
    }
    std::uint64_t ray_count() const override { return workers_.ray_count(); }

private:
    struct Worker {
        LightTracer light_tracer;
        Rivals rivals;
        Wavefront wavefront;

        explicit Worker(const Round& round)
            : light_tracer(round),
              rivals(round),
              wavefront(round.exposure, round.emission.is_dark() ? nullptr : &rivals) {}
        std::uint64_t ray_count() const { return light_tracer.ray_count() + wavefront.ray_count(); }
    };

    void send_photons() {
        // The area shrinks slowly enough for both the blur and the noise to vanish.
        const float radius = first_radius_ * std::pow(to_float(round_count_ + 1), -1.F / 8);
        round_.strategies.merge_area = to_float(photon_count_) * pi * square(radius);
        jobs_.resize((photon_count_ + Wave::capacity - 1) / Wave::capacity);
        parallel_for(jobs_.size(), [&](std::size_t job, int worker) {
            const int first = static_cast<int>(job) * Wave::capacity;
            workers_.get(worker, round_)
                .light_tracer.send_photons(std::uint64_t{1} * round_count_ * photon_count_ + first,
                                           std::min(Wave::capacity, photon_count_ - first), jobs_[job]);
        });
        photons_.build(jobs_, radius);
    }

    Exposure& exposure_;
    LensData lens_;
    LensKey key_;
    Emission emission_;
    bool disperses_;
    float first_radius_;
    int photon_count_;
    int round_count_ = 0;
    Round round_{exposure_, emission_};
    std::vector<std::vector<Photon<float>>> jobs_;
    PhotonMap photons_;
    std::optional<Splats> splats_;
    Workers<Worker> workers_{thread_count()};
};

}  // namespace

std::unique_ptr<Integrator> make_two_way_integrator(Exposure& exposure, const TracedScene& scene,
                                                    const Options& options, const Vec3f& focus, float brightness) {
    return std::make_unique<TwoWayIntegrator>(exposure, scene, options, focus, brightness);
}

}  // namespace tondo
