#pragma once

// The stages of a wave that run a function for each index, and the table of all stages.

#include "gpu/ray_jobs.hpp"
#include "shading/extra_lobes.hpp"
#include "shading/layering.hpp"
#include "trace/bounce.hpp"
#include "trace/subsurface.hpp"

namespace tondo::gpu {

/// The index in the film of the pixel at `index` in the wave.
TONDO_KERNEL std::size_t film_pixel(const Launch& launch, int index) {
    return std::size_t{FilmBlock::pixel_count} * launch.wave_blocks[index / FilmBlock::pixel_count] +
           index % FilmBlock::pixel_count;
}

TONDO_KERNEL const DeviceView& view_of(const Launch& launch, int slot) {
    return launch.views[launch.wave_blocks[slot / launch.samples / FilmBlock::pixel_count] / launch.view_blocks];
}

struct StartStage {
    TONDO_KERNEL static void run(const Launch& launch, int slot) {
        const int pixel = slot / launch.samples;
        const FilmBlock& block = launch.blocks[launch.wave_blocks[pixel / FilmBlock::pixel_count]];
        const Vec2<int> at = block.pixel_at(pixel % FilmBlock::pixel_count);
        const auto sequence = Sequence<float>::at(pixel_seed(launch.seed, at), block.samples + slot % launch.samples);
        const Ray<float> ray =
            camera_ray(view_of(launch, slot).lens, convert<float>(at - launch.center_pixel), sequence);
        write_path(launch, launch.paths, slot,
                   Path<float>::start(ray, block.brightness, slot, launch.guides != nullptr));
        launch.slots.write(slot, LightRow{{}, 1});
        if (launch.shows_sky) launch.slots.write(slot, LightRow{}, Launch::sky_plane);
        if (launch.guides != nullptr) launch.slots.write(slot, LightRow{}, Launch::guide_plane);
        for (int pass = 0; pass < launch.passes; ++pass)
            launch.slots.write(slot, LightRow{}, Launch::pass_plane + pass);
    }
};

/// A line is met as the ball on it that is nearest to the ray.
struct StrokeStage {
    TONDO_KERNEL static void run(const Launch& launch, int index) {
        const Path<float> path = read_path(launch, launch.paths, index);
        if (!path.has(Path<float>::is_sharp)) return;
        const StrokeSizes& sizes = view_of(launch, path.slot).strokes;
        Traversal ray;
        ray.start(launch.strokes, path.ray.origin, path.ray.direction, path.ray.near,
                  read_hit(launch.paths, index).distance);
        ray.run(launch.strokes, [&](const LeafPrimitive& stroke) {
            const Vec3f run = cross(stroke.b - stroke.a, ray.direction);
            const float along = saturate(-dot(cross(stroke.a - ray.origin, ray.direction), run) / dot(run, run));
            const Vec3f center = mix(stroke.a, stroke.b, along);
            const Vec3f gap = cross(center - ray.origin, ray.direction);
            const float depth2 =
                square(sizes.radius_at(center, launch.scene.parts[stroke.part].topology)) - dot(gap, gap);
            const Hit<float> hit{
                stroke.part, stroke.element, {along, 0}, dot(center - ray.origin, ray.direction) - sqrt(depth2)};
            if (!(depth2 > 0 && hit.distance > ray.near && hit.distance < ray.far)) return;
            if ((stroke.flags & LeafPrimitive::may_pass) != 0 && !stops_by_alpha(launch, index, hit, path_use(launch)))
                return;
            ray.far = hit.distance;
            write_hit(launch.paths, index, hit);
        });
    }
};

struct SortStage {
    TONDO_KERNEL static void run(const Launch& launch, int index) {
        if (const int part = launch.paths.parts[index]; part != none) {
            if (launch.scene.parts[part].material->features) {
                launch.layered[claim(launch.counts[layered_count])] = index;
            } else {
                launch.plain[claim(launch.counts[plain_count])] = index;
            }
        } else if (launch.step > 0) {
            QueueSink sink(launch, index);
            escape(launch.scene, read_path(launch, launch.paths, index), true, sink);
        } else {
            launch.slots.write(index, LightRow{});
            if (!launch.shows_sky) return;
            const Vec3f sky =
                look_at_sky(launch.scene.environment, {}, launch.paths.planes.read<Segment>(index).direction).radiance;
            add_light(launch, index, Launch::sky_plane, sky);
            add_to_passes(launch, index, 0, sky);
        }
    }
};

template <bool IsLayered>
struct ShadeStage {
    TONDO_KERNEL static void run(const Launch& launch, int entry) {
        const int index = (IsLayered ? launch.layered : launch.plain)[entry];
        Arrival<float> arrival{read_hit(launch.paths, index), read_path(launch, launch.paths, index)};
        arrival.path.ray.far = endless;
        Vertex<float> vertex;
        find_vertex(launch.scene, arrival.path.ray, arrival.hit, vertex);

        Site<float> site(launch.scene, *launch.scene.parts[arrival.hit.part].material, launch.step, arrival, vertex);
        QueueSink sink(launch, index);
        Bounce<float, QueueSink>(site, sink).run(true);
    }
};

struct WalkStage {
    TONDO_KERNEL static void run(const Launch& launch, int index) {
        Path<float> path = read_path(launch, launch.dives, index);
        const auto entry = launch.dives.planes.read<LightRow>(index, path_color);
        const Part& part = launch.scene.parts[entry.tag];
        const auto find_exit = [&](const Ray<float>& step, bool /*is_active*/) {
            Hit<float> nearest{none};
            Traversal ray;
            ray.start(launch.triangles, step.origin, step.direction, step.near, step.far);
            ray.run(launch.triangles, [&](const LeafPrimitive& triangle) {
                Hit<float> hit;
                if (!meets_visible(launch, ray, triangle, launch.dives, index, false, hit) ||
                    launch.scene.parts[hit.part].object != part.object)
                    return;
                nearest = hit;
                ray.far = hit.distance;
            });
            return nearest;
        };
        const Hit<float> exit = walk_below_surface(entry.light, part.material->subsurface_radius / launch.scene.unit,
                                                   use_at(Use::walk, launch.step), path, true, find_exit);
        if (exit.part == none) return;
        const int place = claim(launch.counts[next_count]);
        path.ray.far = 0;
        write_path(launch, launch.next, place, path);
        write_hit(launch.next, place, exit);
    }
};

struct DeliverStage {
    TONDO_KERNEL static void run(const Launch& launch, int index) {
        const std::size_t pixel = film_pixel(launch, index);
        const int first = index * launch.samples;
        FilmPixel sum;
        FilmGuides guides;
        for (int slot = first; slot < first + launch.samples; ++slot) {
            const auto found = launch.slots.read<LightRow>(slot);
            sum.add(
                FilmSample{found.light, to_float(found.tag),
                           launch.shows_sky ? launch.slots.read<LightRow>(slot, Launch::sky_plane).light : Vec3f{}});
            if (launch.guides == nullptr) continue;
            const auto guide = launch.slots.read<std::array<LightRow, 2>>(slot, Launch::guide_plane);
            if (guide[0].tag != 0) guides.add(FilmGuides::of(guide[0].light, guide[1].light));
        }
        launch.pixels[pixel].add(sum);
        if (launch.guides != nullptr) launch.guides[pixel].add(guides);
        for (int pass = 0; pass < launch.passes; ++pass) {
            Vec3f& light = launch.light_paths[pixel * launch.passes + pass];
            for (int slot = first; slot < first + launch.samples; ++slot)
                light = light + launch.slots.read<LightRow>(slot, Launch::pass_plane + pass).light;
        }
    }
};

struct CloseStage {
    TONDO_KERNEL static void run(const Launch& launch, int index) {
        launch.blocks[launch.wave_blocks[index]].close(
            launch.pixels + film_pixel(launch, index * FilmBlock::pixel_count), launch.samples, launch.exposure);
    }
};

/// Calls `runner.each<Stage>()` or `runner.trace<Job>()`.
template <class Runner>
auto run_stage(Stage stage, const Launch& launch, const Runner& runner) {
    switch (stage) {
        case Stage::start:
            return runner.template each<StartStage>();
        case Stage::trace:
            return launch.reading != Reading::nothing ? runner.template trace<NearestJob<true>>()
                                                      : runner.template trace<NearestJob<false>>();
        case Stage::trace_strokes:
            return runner.template each<StrokeStage>();
        case Stage::sort:
            return runner.template each<SortStage>();
        case Stage::shade_plain:
            return runner.template each<ShadeStage<false>>();
        case Stage::shade_layered:
            return runner.template each<ShadeStage<true>>();
        case Stage::connect:
            if (launch.reading == Reading::nothing) return runner.template trace<ShadowJob<Reading::nothing>>();
            if (launch.reading == Reading::maps) return runner.template trace<ShadowJob<Reading::maps>>();
            return runner.template trace<ShadowJob<Reading::thin_glass>>();
        case Stage::walk:
            return runner.template each<WalkStage>();
        case Stage::deliver:
            return runner.template each<DeliverStage>();
        case Stage::close:
            break;
    }
    return runner.template each<CloseStage>();
}

}  // namespace tondo::gpu
