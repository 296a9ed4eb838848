#include "trace/wavefront.hpp"

#include "math/by_lane.hpp"
#include "trace/bidirectional/rivals.hpp"
#include "trace/bounce.hpp"
#include "trace/subsurface.hpp"

namespace tondo {

Wavefront::Wavefront(const Exposure& exposure, Rivals* rivals)
    : exposure_(exposure), scene_(exposure.scene), rivals_(rivals), wave_(scene_, exposure.rays, rivals != nullptr) {}

void Wavefront::add_samples(std::span<const int> blocks, int samples) {
    add_samples(blocks, samples,
                [this](Site<TwinFloats>& site, const Lanes& lanes) { Bounce(site, *this).run(lanes); });
}

void Wavefront::add_samples(std::span<const int> blocks, int samples, const Wave::Shade& shade) {
    samples_ = samples;
    launch(blocks, samples);
    wave_.run(shade);
    deliver(samples);
}

void Wavefront::launch(std::span<const int> blocks, int samples) {
    pixels_.clear();
    starts_.resize(0);
    for (const int index : blocks) {
        const FilmBlock& block = exposure_.film.blocks[index];
        for (int pixel = 0; pixel < FilmBlock::pixel_count; ++pixel) {
            pixels_.push_back(static_cast<std::size_t>(index) * FilmBlock::pixel_count + pixel);
            const Vec2<int> at = block.pixel_at(pixel);
            const Vec2f place = convert<float>(at - exposure_.center_pixel());
            const std::int32_t seed = pixel_seed(exposure_.seed, exposure_.pixels_sample_alike ? Vec2<int>{} : at);
            for (int first = 0; first < samples; first += twin_lane_count) {
                starts_.append(
                    {{place.x, place.y}, seed, twin_lane_indices() + (block.samples + first), block.brightness},
                    min(samples - first, twin_lane_count));
            }
        }
    }
    slots_.assign(starts_.size(), {});
    slot_passes_.assign(slots_.size() * exposure_.film.contents().light_paths, {});
    for (int first = 0; first < starts_.size(); first += twin_lane_count) launch_vector(first, starts_.size());
}

void Wavefront::launch_vector(int first, int end) {
    Start<TwinFloats> start;
    starts_.load(first, end, start);
    const Ray<TwinFloats> ray =
        camera_ray(exposure_.lens, start.pixel, Sequence<TwinFloats>::at(start.seed, start.index));
    look(Path<TwinFloats>::start(ray, start.brightness, twin_lane_indices() + first, exposure_.film.contents().guides),
         first_twin_lanes(end - first));
}

void Wavefront::look(const Path<TwinFloats>& path, const Lanes& lanes) {
    const LaneBits misses = bits_of(wave_.look(path, lanes));
    for_each_lane(misses,
                  [&](int lane) { slots_[lane_of(path.slot, lane)].coverage -= lane_of(path.throughput.x, lane); });
    if (misses == 0 || !exposure_.film.contents().sky) return;
    const Rgb sky = look_at_sky(scene_.environment, {}, path.ray.direction).radiance * path.throughput;
    for_each_lane(misses, [&](int lane) {
        const int slot = lane_of(path.slot, lane);
        slots_[slot].sky = slots_[slot].sky + lane_of(sky, lane);
        if (scene_.path_states != nullptr) add_to_passes(slot, 0, lane_of(sky, lane));
    });
}

void Wavefront::add_to_passes(int slot, int state, const Vec3f& radiance) {
    if (!std::isfinite(mean_of(radiance))) return;
    for_each_lane(scene_.path_states[state].passes, [&](int pass) {
        Vec3f& sum = slot_passes_[slot * exposure_.film.contents().light_paths + pass];
        sum = sum + radiance;
    });
}

void Wavefront::add(const Path<TwinFloats>& path, const Rgb& radiance, const Lanes& lanes) {
    for_each_lane(bits_of(lanes), [&](int lane) {
        const int slot = lane_of(path.slot, lane);
        slots_[slot].radiance = slots_[slot].radiance + lane_of(radiance, lane);
        if (scene_.path_states != nullptr) add_to_passes(slot, lane_of(path.state, lane), lane_of(radiance, lane));
    });
}

TONDO_KERNEL void Wavefront::receive(const Path<TwinFloats>& path, int lane, const Vec3f& diffuse,
                                     const Vec3f& specular, const TwinInts& history) {
    const int slot = lane_of(path.slot, lane);
    slots_[slot].radiance = slots_[slot].radiance + diffuse + specular;
    if (scene_.path_states == nullptr) return;
    const PathState& state = scene_.path_states[lane_of(path.state, lane)];
    add_to_passes(slot, state_after(scene_.path_states, state.after_diffuse, lane_of(history, lane)), diffuse);
    add_to_passes(slot, state_after(scene_.path_states, state.after_specular, lane_of(history, lane)), specular);
}

void Wavefront::connect(const Path<TwinFloats>& path, const Connection<TwinFloats>& connection, int light,
                        const Lanes& lanes, const TwinInts& history) {
    const Rays::Passage passage = wave_.passage(connection, use_at(use_of_light(scene_, light), wave_.step()), lanes);
    for_each_lane(passage.clear, [&](int lane) {
        const Vec3f& tint = passage.tints[lane];
        receive(path, lane, lane_of(connection.diffuse, lane) * tint, lane_of(connection.specular, lane) * tint,
                history);
    });
}

void Wavefront::gather(const Path<TwinFloats>& path, const Rgb& diffuse, const Rgb& specular, const TwinInts& history,
                       const Lanes& lanes) {
    for_each_lane(bits_of(lanes),
                  [&](int lane) { receive(path, lane, lane_of(diffuse, lane), lane_of(specular, lane), history); });
}

void Wavefront::guide(const Path<TwinFloats>& path, const Rgb& albedo, const Rgb& normal, const Lanes& lanes) {
    for_each_lane(bits_of(lanes), [&](int lane) {
        exposure_.film.guides[pixels_[lane_of(path.slot, lane) / samples_]].add(
            FilmGuides::of(lane_of(albedo, lane), lane_of(normal, lane)));
    });
}

void Wavefront::extend(const Path<TwinFloats>& path, const Lanes& lanes) {
    if (const Lanes misses = wave_.extend(path, lanes); any(misses)) escape(scene_, path, misses, *this);
}

void Wavefront::dive(const Path<TwinFloats>& path, const Rgb& color, const Hit<TwinFloats>& hit, const Lanes& lanes) {
    std::array<std::uint32_t, twin_lane_count> objects{};
    Vec3<ByLane<float>> radii{};
    for_each_lane(bits_of(lanes), [&](int lane) {
        const Part& part = scene_.parts[lane_of(hit.part, lane)];
        objects[lane] = part.object;
        for (int channel = 0; channel < 3; ++channel)
            radii[channel][lane] = part.material->subsurface_radius[channel] / scene_.unit;
    });
    const Rgb mean_free_path{radii.x.all(), radii.y.all(), radii.z.all()};
    Arrival<TwinFloats> walker{.path = path};
    walker.hit = walk_below_surface(color, mean_free_path, use_at(Use::walk, wave_.step()), walker.path, lanes,
                                    [&](const Ray<TwinFloats>& rays, const Lanes& walking) {
                                        wave_.ray_count += std::popcount(bits_of(walking));
                                        return exposure_.rays.hits_on(objects.data(), rays, bits_of(walking));
                                    });
    wave_.push(walker, bits_of(as_mask(walker.hit.part != none)));
}

void Wavefront::deliver(int samples) {
    for (std::size_t index = 0; index < pixels_.size(); ++index) {
        FilmPixel sum;
        for (const FilmSample& sample : std::span(slots_).subspan(index * samples, samples)) sum.add(sample);
        exposure_.film.pixels[pixels_[index]].add(sum);
    }
    const std::size_t passes = exposure_.film.contents().light_paths;
    for (std::size_t index = 0; index < slot_passes_.size(); ++index) {
        Vec3f& sum = exposure_.film.light_paths[pixels_[index / passes / samples] * passes + index % passes];
        sum = sum + slot_passes_[index];
    }
}

}  // namespace tondo
