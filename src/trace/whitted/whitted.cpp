// Whitted's ray tracing (1980): each point asks every light, and sends one ray into each mirror direction.

#include "base/parallel.hpp"
#include "trace/integrator.hpp"
#include "trace/whitted/sharp_lights.hpp"

namespace tondo {
namespace {

/// A ray that carries less than this is not traced.
constexpr float faintest_ray = 1.F / 2048;

class WhittedStep {
public:
    /// The `samples` of a pixel share the environment's beams out among them.
    WhittedStep(Site<TwinFloats>& site, const SharpLights& lights, int samples, Wavefront& sink)
        : site_(site),
          path_(site.path),
          surface_(site.outlook.surface),
          lights_(lights),
          samples_(samples),
          sink_(sink) {}

    void run(const TwinMask& active) {
        MaterialPoint<TwinFloats>& material = site_.vertex.material;
        site_.absorb();
        pass_by(active, saturate(material.alpha));
        sink_.add(path_, material.emission * path_.throughput, active && largest(material.emission) > 0);
        if (site_.has(Feature::solid_glass | Feature::subsurface))
            material.extra.dispersion = material.extra.subsurface = 0;
        site_.look();

        const TwinMask lanes = active && as_mask(path_.depth <= site_.scene.bounces);
        for (const LightData& lamp : lights_.lamps) light_by(lamp, TwinMask(true), lanes);
        if (!site_.has(Feature::custom)) follow_mirrors(lanes);
        for (const LightData& panel : lights_.panels) light_by(panel, TwinMask(false), lanes);
        light_by_sky(lanes);
    }

private:
    using Rgb = Vec3<TwinFloats>;

    /// How much of a lobe is taken for a mirror. The rest shows only the lights.
    static TwinFloats mirror_share(const TwinFloats& roughness) { return saturate((0.3F - roughness) * 5); }

    /// What a blended surface leaves out goes on unchanged.
    void pass_by(const TwinMask& active, const TwinFloats& presence) {
        if (!any(active && presence < 1)) return;
        Path<TwinFloats> rest = path_;
        rest.throughput = rest.throughput * (1 - presence);
        site_.send_on(rest, rest.ray.direction, TwinMask(true), TwinMask(true));
        const TwinMask lanes = active && largest(rest.throughput) > faintest_ray;
        const TwinMask is_first = as_mask(path_.depth == 0) && path_.first_strength == 1;
        sink_.look(rest, lanes && is_first);
        sink_.extend(rest, lanes && !is_first);
        path_.throughput = path_.throughput * presence;
    }

    void branch(const Vec3<TwinFloats>& direction, const Rgb& weight, const TwinMask& active, bool crosses = false,
                bool is_straight = false) {
        const TwinMask lanes = active && largest(path_.throughput * weight) > faintest_ray;
        if (!any(lanes)) return;
        Path<TwinFloats> next = path_;
        next.throughput = next.throughput * weight;
        next.first_strength = 0;  // It is no longer the camera's own ray.
        site_.send_on(next, direction, TwinMask(crosses), TwinMask(is_straight));
        if (!is_straight) {
            next.depth += 1;
            if (site_.scene.path_states != nullptr)
                next.state = Gather<TwinInts>(next.state << 2).ints(site_.scene.path_states).y;
        }
        sink_.extend(next, lanes);
    }

    /// Takes what the rays carry out of the lobes.
    void follow_mirrors(const TwinMask& lanes) {
        ExtraLobes<TwinFloats>& lobes = surface_.extra;
        const TwinFloats share = mirror_share(surface_.roughness);
        Rgb reflected = surface_.fresnel.at(surface_.cos_eye) * share;
        surface_.fresnel = {surface_.fresnel.normal * (1 - share), surface_.fresnel.grazing * (1 - share)};
        if (site_.has(Feature::solid_glass)) {
            const Rgb off_glass = glass_reflectance(lobes, surface_.cos_eye);
            reflected = reflected + off_glass * lobes.glass_share;
            branch(refracted(surface_.to_eye, surface_.normal, lobes.eta),
                   lobes.glass * (lobes.glass_share * (1 - largest(off_glass)) / square(lobes.eta)), lanes, true);
        }
        if (site_.has(Feature::thin_glass)) branch(path_.ray.direction, lobes.glass, lanes, true, true);
        lobes.glass_gain = 0;
        branch(mirrored(surface_.to_eye, surface_.normal), reflected, lanes);
        if (!site_.has(Feature::clearcoat)) return;
        const TwinFloats coat_share = mirror_share(lobes.coat_roughness);
        branch(mirrored(surface_.to_eye, lobes.coat_normal),
               splat(coat_fresnel(lobes, lobes.coat_cos_eye) * coat_share), lanes);
        lobes.coat_gain *= 1 - coat_share;
    }

    void connect(const LightSample<TwinFloats>& light, bool is_near, const TwinMask& highlights,
                 const TwinMask& active) {
        if (!any(active && largest(light.irradiance) > 0)) return;
        const Scattering<TwinFloats> scattered = scatter(surface_, site_.outlook.odds, light.to_light, highlights);
        const TwinMask crosses = site_.outlook.crosses(light.to_light);
        Rgb carried = path_.throughput * light.irradiance;
        if (is_near) carried = carried * site_.clarity(crosses, light.distance);
        const TwinMask lanes = active && largest(carried * scattered.total()) > 0;
        if (any(lanes))
            sink_.connect(path_,
                          {site_.shadow_ray(light, crosses), scattered.diffuse * carried, scattered.specular * carried,
                           light.end},
                          0, lanes);
    }

    void light_by(const LightData& light, const TwinMask& highlights, const TwinMask& lanes) {
        const auto [to_light, distance, falloff] = incidence_at(light, site_.vertex.beside(TwinMask(false)));
        connect({to_light, distance * just_short, spread<TwinFloats>(light.intensity) * falloff, 0},
                light.type != LightType::directional, highlights, lanes);
    }

    void light_by_sky(const TwinMask& lanes) {
        // Lobes are as wide as the beams lie apart, or each beam would show.
        constexpr float least_roughness = 0.45F;
        surface_.roughness = max(surface_.roughness, least_roughness);
        if (site_.has(Feature::clearcoat))
            surface_.extra.coat_roughness = max(surface_.extra.coat_roughness, least_roughness);
        if (site_.has(Feature::anisotropy))
            surface_.extra.alpha_along = max(surface_.extra.alpha_along, square(least_roughness));

        const auto count = static_cast<int>(lights_.beams.size());
        for (int first = 0; first < count; first += samples_) {
            const TwinInts turn = path_.slot + 3 * (first / samples_);
            const TwinInts index = first + turn - to_int((to_float(turn) + 0.5F) / to_float(samples_)) * samples_;
            const Gather<TwinInts> beam(min(index, count - 1) << 3);
            connect({beam.floats(lights_.beams.data()).xyz(), endless,
                     beam.floats(&lights_.beams[0][1]).xyz() * TwinFloats(samples_), 0},
                    false, TwinMask(false), lanes && as_mask(index < count));
        }
    }

    Site<TwinFloats>& site_;
    Path<TwinFloats>& path_;
    Reflectance<TwinFloats>& surface_;
    const SharpLights& lights_;
    int samples_;
    Wavefront& sink_;
};

class WhittedIntegrator : public Integrator {
public:
    WhittedIntegrator(Exposure& exposure, const PreparedScene& prepared, const TracedScene& scene)
        : exposure_(exposure), lights_(prepared, scene) {
        exposure.pixels_sample_alike = true;
        exposure.scene.suns = {};
        exposure.scene.has_sizeless_light = true;
    }

    int default_samples() const override { return round_samples; }
    int begin_round(int /*done*/, int most) override { return std::min(round_samples, most); }
    void sample(const Job& job, int worker) override {
        Wavefront& wavefront = workers_.get(worker, exposure_);
        wavefront.add_samples(job.blocks, job.samples, [&](Site<TwinFloats>& site, const TwinMask& lanes) {
            WhittedStep(site, lights_, job.samples, wavefront).run(lanes);
        });
    }
    std::uint64_t ray_count() const override { return workers_.ray_count(); }

private:
    static constexpr int round_samples = 8;

    const Exposure& exposure_;
    SharpLights lights_;
    Workers<Wavefront> workers_{thread_count()};
};

}  // namespace

std::unique_ptr<Integrator> make_whitted_integrator(Exposure& exposure, const PreparedScene& prepared,
                                                    const TracedScene& scene) {
    return std::make_unique<WhittedIntegrator>(exposure, prepared, scene);
}

}  // namespace tondo
