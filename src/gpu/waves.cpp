#include "gpu/waves.hpp"

namespace tondo::gpu {
namespace {

/// The last few paths of a wave leave most of the card idle, so a wave should be long beside that.
constexpr std::size_t most_paths = std::size_t{1} << 24;
constexpr std::size_t least_paths = std::size_t{1} << 12;

}  // namespace

void Waves::prepare(Launch& launch, Features features, std::size_t wanted) {
    const Shape shape{Launch::pass_plane + launch.passes, static_cast<int>(launch.scene.suns.size()) + 2,
                      features.has(Feature::subsurface) ? 1 : 0};
    wanted = std::clamp(wanted, least_paths, most_paths);
    if (shape != shape_ || wanted > asked_for_) {
        const auto [slot_planes, lights, dives] = shape;
        memory_ = {};
        asked_for_ = 0;
        const std::size_t path_bytes =
            sizeof(Row) * (slot_planes + lights * shadow_planes + (2 + dives) * path_planes + 2);
        capacity_ = std::clamp(Card::shared().free_memory() / 3 / path_bytes, least_paths, wanted);
        const auto planes = [&](int count) { return Planes{memory_.allocate<Row>(count * capacity_), capacity_}; };
        const auto indices = [&] { return memory_.allocate<std::int32_t>(capacity_); };
        queues_ = {.slots = planes(slot_planes),
                   .paths = {planes(path_color), indices()},
                   .next = {planes(path_color), indices()},
                   .dives = {planes(dives * path_planes)},
                   .plain = indices(),
                   .layered = indices(),
                   .shadows = planes(lights * shadow_planes),
                   .counts = memory_.allocate<std::int32_t>(first_shadow_count + lights)};
        blocks_ = memory_.allocate<int>(capacity_ / FilmBlock::pixel_count);
        scratch_ = memory_.allocate<std::int32_t>(1);
        shape_ = shape;
        asked_for_ = wanted;
    }
    const auto queues_of = [](Launch& of) {
        return std::tie(of.slots, of.paths, of.next, of.dives, of.plain, of.layered, of.shadows, of.counts);
    };
    queues_of(launch) = queues_of(queues_);
    launch.wave_blocks = blocks_;
}

std::uint64_t Waves::run(Launch& launch, std::span<const int> blocks, int samples) {
    const Card& device = Card::shared();
    const auto run_stage = [&](Stage stage, std::size_t count) { device.run(stage, launch, count, scratch_); };
    std::vector<std::int32_t> counts(first_shadow_count + shape_.lights);
    const auto read_counts = [&] { device.copy(counts.data(), launch.counts, counts.size() * sizeof counts[0]); };

    device.copy(blocks_, blocks.data(), blocks.size_bytes());
    launch.samples = samples;
    const std::size_t pixels = blocks.size() * FilmBlock::pixel_count;
    std::size_t paths = pixels * samples;
    std::uint64_t rays = 0;
    run_stage(Stage::start, paths);
    for (launch.step = 0; paths > 0 && launch.step <= launch.scene.bounces + most_extra_steps; ++launch.step) {
        device.clear(launch.counts, counts.size() * sizeof counts[0]);
        run_stage(Stage::trace, paths);
        if (launch.strokes.nodes != nullptr) run_stage(Stage::trace_strokes, paths);
        run_stage(Stage::sort, paths);
        read_counts();
        run_stage(Stage::shade_plain, counts[plain_count]);
        run_stage(Stage::shade_layered, counts[layered_count]);
        read_counts();
        if (counts[dive_count] > 0) {
            run_stage(Stage::walk, counts[dive_count]);
            read_counts();
        }
        for (launch.light = 0; launch.light < shape_.lights; ++launch.light) {
            run_stage(Stage::connect, counts[first_shadow_count + launch.light]);
            rays += counts[first_shadow_count + launch.light];
        }
        rays += std::exchange(paths, counts[next_count]);
        std::swap(launch.paths, launch.next);
    }
    run_stage(Stage::deliver, pixels);
    run_stage(Stage::close, blocks.size());
    return rays;
}

}  // namespace tondo::gpu
