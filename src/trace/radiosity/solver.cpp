// Radiosity (Goral et al. 1984) with form factors from rays. A few rays from each node make a sparse matrix, which
// Jacobi's iteration solves. The mesh is refined where that solution changes fast, and a last gather with many rays
// cleans it.

#include "trace/radiosity/solver.hpp"

#include <atomic>
#include <mutex>
#include <numeric>

#include "base/parallel.hpp"
#include "trace/integrator.hpp"
#include "trace/radiosity/gatherer.hpp"

namespace tondo {
namespace {

/// The bounds of the scene, less any floor or backdrop that is far larger than the rest.
Bounds core_bounds(const TracedScene& scene) {
    std::vector<Bounds> boxes;
    for (const Part& part : scene.parts()) {
        if (PatchMesh::has_patches(part)) boxes.push_back(scene.bounds_of(part));
    }
    std::ranges::stable_sort(boxes, {}, [](const Bounds& box) { return length(box.size()); });
    Bounds all;
    Bounds core;
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const bool is_backdrop =
            index + 2 >= boxes.size() && !all.empty() && length(boxes[index].size()) > 3 * length(all.size());
        if (is_backdrop && core.empty()) core = all;
        all.add(boxes[index]);
    }
    return core.empty() ? all : core;
}

class RadiositySolver {
public:
    RadiositySolver(const TracedScene& scene, PatchMesh& mesh, const Options& options, const ProgressMonitor& monitor)
        : scene_(scene.data()),
          rays_(scene),
          mesh_(mesh),
          options_(options),
          monitor_(monitor),
          core_(core_bounds(scene)) {}

    std::vector<Vec3f> solve() {
        while (mesh_.refine([&](int node, int other) { return oversize(node, other) > 1 ? oversize(node, other) : 0; },
                            options_.patches / 2)) {
        }
        survey_samples_ = samples_for(3e6 / (side_count() + options_.patches / 3.0), 8, 64);
        constexpr int rounds = 8;
        for (int round = 1;; ++round) {
            survey();
            if (round == rounds || is_cancelled_) break;
            iterate(std::min(options_.bounces, 2));
            if (!mesh_.refine([&](int node, int other) { return contrast(node, other); }, options_.patches)) break;
        }
        iterate(options_.bounces - 1);
        for (int pass = 0; pass < 2; ++pass) unbury();
        const int samples =
            options_.spp ? std::min(*options_.spp, Wave::capacity) : samples_for(2.5e7 / side_count(), 16, 256);
        gather_finally(samples);
        for (int pass = 0; pass < (samples < 128 ? 8 : 3); ++pass) smooth(&Gathered::indirect, 3);
        for (int pass = 0; pass < (samples < 128 ? 4 : 1); ++pass) smooth(&Gathered::direct, 1.5F);
        for (std::size_t side = 0; side < light_.size(); ++side)
            light_[side] = gathered_[side].direct.light + gathered_[side].indirect.light;
        for (int pass = 0; pass < 2; ++pass) unbury();
        mesh_.coarsen(light_, 0.03F, 0.003F * mean_light_);
        return std::move(light_);
    }

    std::uint64_t ray_count() const { return workers_.ray_count(); }

private:
    int side_count() const { return 2 * static_cast<int>(mesh_.nodes().size()); }
    static int samples_for(double affordable, unsigned least, unsigned most) {
        return static_cast<int>(std::clamp(std::bit_floor(static_cast<unsigned>(affordable)), least, most));
    }

    /// An edge's length over the most that it may have whatever the light, which grows away from the core.
    float oversize(int node, int other) const {
        const Vec3f& a = mesh_.position(node);
        const Vec3f& b = mesh_.position(other);
        const Vec3f middle = (a + b) / 2.F;
        const Vec3f low = convert<float>(core_.low);
        const Vec3f high = convert<float>(core_.high);
        const Vec3f gap{max(0.F, max(low.x - middle.x, middle.x - high.x)),
                        max(0.F, max(low.y - middle.y, middle.y - high.y)),
                        max(0.F, max(low.z - middle.z, middle.z - high.z))};
        return length(a - b) / (length(high - low) / 36 + 0.08F * length(gap));
    }

    /// By how much the light at an edge's ends differs beyond its noise and a tolerance, times the edge's size.
    float contrast(int node, int other) const {
        constexpr float tolerance = 0.08F;
        constexpr float least_size = 1.F / 12;
        const float size = oversize(node, other);
        float excess = 0;
        for (int back = 0; back < 2 && size > least_size; ++back) {
            const int a = 2 * node + back;
            const int b = 2 * other + back;
            // Light that leaks into a model is not worth patches.
            if (back == 1 && gathered_[a].is_buried && gathered_[b].is_buried) continue;

            const auto variance = [&](int side) {
                return gathered_[side].direct.variance +
                       4 * square(mean_of(light_[side] - gathered_[side].direct.light)) / to_float(survey_samples_);
            };
            const float step = abs(mean_of(light_[a] - light_[b])) - 1.5F * std::sqrt(variance(a) + variance(b));
            excess =
                max(excess, step / (mean_of(light_[a] + light_[b]) + 0.1F * mean_light_) - tolerance / std::sqrt(size));
        }
        return excess * size;
    }

    /// Rays start a little inside a patch, clear of any wall that stands on the node.
    void place_anchors() {
        anchors_.resize(mesh_.nodes().size());
        std::vector<float> sizes(anchors_.size(), -1);
        for (const int leaf : mesh_.leaves()) {
            const PatchMesh::Patch& patch = mesh_.patches()[leaf];
            const auto corner_at = [&](int corner) { return mesh_.position(patch.nodes[corner]); };
            const float size = length(cross(corner_at(1) - corner_at(0), corner_at(2) - corner_at(0)));
            const Vec2f middle = (patch.weights[0] + patch.weights[1] + patch.weights[2]) / 3.F;
            for (int corner = 0; corner < 3; ++corner) {
                if (size <= sizes[patch.nodes[corner]]) continue;
                sizes[patch.nodes[corner]] = size;
                anchors_[patch.nodes[corner]] = {patch.part, patch.element, mix(patch.weights[corner], middle, 0.03F)};
            }
        }
    }

    /// `progress` is how far the whole is before and after. Calls `take(gatherer, job)` after each job.
    void gather(std::span<const int> sides, int samples, std::span<const Vec3f> light, const Vec2d& progress,
                const std::function<void(const Gatherer&, std::span<const int>)>& take) {
        const std::size_t job_size = Wave::capacity / samples;
        const std::size_t jobs = (sides.size() + job_size - 1) / job_size;
        std::mutex mutex;
        std::size_t done = 0;
        parallel_for(jobs, [&](std::size_t job, int worker) {
            if (is_cancelled_) return;
            const std::span<const int> own =
                sides.subspan(job * job_size, std::min(job_size, sides.size() - job * job_size));
            Gatherer& gatherer = workers_.get(worker, scene_, rays_, mesh_);
            gatherer.gather({own, samples, hash(options_.seed, light.empty() ? 1 : 2), anchors_, light}, gathered_);
            if (take) take(gatherer, own);
            const std::scoped_lock lock(mutex);
            if (monitor_ &&
                !monitor_(mix(progress.x, progress.y, static_cast<double>(++done) / static_cast<double>(jobs))))
                is_cancelled_ = true;
        });
    }

    /// Finds the direct light and the form factors of the nodes that are new.
    void survey() {
        place_anchors();
        std::vector<int> sides(side_count() - gathered_.size());
        std::iota(sides.begin(), sides.end(), static_cast<int>(gathered_.size()));
        const Vec2d progress = gathered_.empty() ? Vec2d{0, 0.25} : Vec2d{0.25, 0.25};
        gathered_.resize(side_count());
        rows_.resize(side_count());
        gather(sides, survey_samples_, {}, progress, [&](const Gatherer& gatherer, std::span<const int> own) {
            std::vector<FormFactor> row;
            for (int index = 0; const int side : own) {
                row.clear();
                gatherer.append_form_factors(index++, row);
                rows_[side] = row;
            }
        });
    }

    /// Sets the light to that which has bounced at most so often; to none, for a count below 0.
    void iterate(int bounces) {
        light_.assign(side_count(), {});
        std::vector<Vec3f> next(side_count());
        for (int bounce = 0; bounce <= bounces; ++bounce) {
            parallel_ranges(next.size(), 1 << 11, [&](std::size_t begin, std::size_t end) {
                for (std::size_t side = begin; side < end; ++side) {
                    Vec3f sum{};
                    for (const FormFactor& factor : std::span(rows_[side]).first(bounce > 0 ? rows_[side].size() : 0))
                        sum = sum + light_[factor.side] * factor.color();
                    next[side] = gathered_[side].direct.light + sum / to_float(survey_samples_);
                }
            });
            std::swap(light_, next);
            const double total = std::accumulate(light_.begin(), light_.end(), 0.0,
                                                 [](double sum, const Vec3f& light) { return sum + mean_of(light); });
            const float before = std::exchange(mean_light_, static_cast<float>(total / side_count()));
            if (bounce > 0 && mean_light_ < before * 1.0005F) break;
        }
    }

    void gather_finally(int samples) {
        // A side in the dark, such as the inside of a closed mesh, stays as it is.
        std::vector<int> sides;
        for (int side = 0; side < side_count(); ++side) {
            Gathered& known = gathered_[side];
            known.indirect.light = options_.bounces > 0 ? light_[side] - known.direct.light : Vec3f{};
            const bool is_dark =
                mean_of(light_[side]) <= 1e-3F * mean_light_ && (known.is_buried || rows_[side].empty());
            if (!is_dark || options_.bounces == 0) sides.push_back(side);
        }
        rows_ = {};
        gather(sides, samples, light_, {0.25, 1}, {});
    }

    /// Calls `visit(side, other)` both ways along each edge of each patch, on its front and its back.
    template <class Visit>
    void for_each_neighbor(int back, const Visit& visit) const {
        for (const int leaf : mesh_.leaves()) {
            const std::array<int, 3>& nodes = mesh_.patches()[leaf].nodes;
            for (int corner = 0; corner < 3; ++corner) {
                visit(2 * nodes[corner] + back, 2 * nodes[(corner + 1) % 3] + back);
                visit(2 * nodes[(corner + 1) % 3] + back, 2 * nodes[corner] + back);
            }
        }
    }

    /// Averages neighbours that differ by less than `reach` times their noise.
    void smooth(Estimate Gathered::* kind, float reach) {
        parallel_for(2, [&](std::size_t back) {
            std::vector<Vec4f> sums(mesh_.nodes().size());
            for_each_neighbor(static_cast<int>(back), [&](int side, int other) {
                const Estimate& own = gathered_[side].*kind;
                const Estimate& next = gathered_[other].*kind;
                const float weight =
                    saturate(1 - square(mean_of(own.light - next.light) / reach) / (own.variance + next.variance));
                sums[side / 2] = sums[side / 2] + Vec4f{next.light.x, next.light.y, next.light.z, 1} * weight;
            });
            for (std::size_t node = 0; node < sums.size(); ++node) {
                Vec3f& light = (gathered_[2 * node + back].*kind).light;
                light = (light * 3.F + sums[node].xyz()) / (3 + sums[node].w);
            }
        });
    }

    /// The darkness inside one thing would seep out along a surface that runs into it, so it takes its neighbours'
    /// light.
    void unbury() {
        std::vector<Vec4f> sums(mesh_.nodes().size());
        for_each_neighbor(0, [&](int side, int other) {
            if (gathered_[side].is_buried && !gathered_[other].is_buried)
                sums[side / 2] = sums[side / 2] + Vec4f{light_[other].x, light_[other].y, light_[other].z, 1};
        });
        for (std::size_t node = 0; node < sums.size(); ++node) {
            const Vec3f around = sums[node].xyz() / sums[node].w;
            if (!(mean_of(light_[2 * node]) < 0.2F * mean_of(around))) continue;
            light_[2 * node] = around;
            gathered_[2 * node].is_buried = false;
        }
    }

    const TraceData& scene_;
    Rays rays_;
    PatchMesh& mesh_;
    const Options& options_;
    const ProgressMonitor& monitor_;
    Bounds core_;
    Workers<Gatherer> workers_{thread_count()};
    std::atomic<bool> is_cancelled_ = false;
    int survey_samples_ = 0;
    std::vector<Hit<float>> anchors_;
    // By side.
    std::vector<Gathered> gathered_;
    std::vector<std::vector<FormFactor>> rows_;
    std::vector<Vec3f> light_;
    float mean_light_ = 0;
};

}  // namespace

std::vector<Vec3f> solve_radiosity(const TracedScene& scene, PatchMesh& mesh, const Options& options, Stats& stats,
                                   const ProgressMonitor& monitor) {
    if (mesh.nodes().empty()) return {};
    RadiositySolver solver(scene, mesh, options, monitor);
    std::vector<Vec3f> light = solver.solve();
    stats.counts["rays"] += solver.ray_count();
    stats.counts["patches"] += mesh.leaves().size();
    return light;
}

}  // namespace tondo
