#include "trace/bidirectional/photon_map.hpp"

#include <numeric>

#include "base/parallel.hpp"
#include "math/lane_memory.hpp"

namespace tondo {

/// A cell is as wide as a gather, which so touches two along each axis.
Vec3<std::int32_t> PhotonMap::cell_of(const Vec3f& position) const {
    return each(position / (2 * radius_), [](float place) { return to_int(floor(clamp(place, -1e9F, 1e9F))); });
}

/// The lowest bits tell the eight cells of a gather apart, so that none is searched twice.
std::uint32_t PhotonMap::bucket_of(const Vec3<std::int32_t>& cell) const {
    const std::uint32_t mixed = as_unsigned(hash(hash(cell.x >> 1, cell.y >> 1), cell.z >> 1));
    return (mixed << 3 | (cell.x & 1) | (cell.y & 1) << 1 | (cell.z & 1) << 2) & (starts_.size() - 2);
}

void PhotonMap::build(std::span<const std::vector<Photon<float>>> jobs, float radius) {
    radius_ = radius;
    std::vector<std::size_t> firsts{0};
    for (const std::vector<Photon<float>>& job : jobs) firsts.push_back(firsts.back() + job.size());
    const std::size_t count = firsts.back();
    photons_.resize(count);
    for (int axis = 0; axis < 3; ++axis) positions_[axis].assign(count + lane_count, 0);
    starts_.assign(std::bit_ceil(2 * count + 8) + 1, 0);

    // A counting sort, whose first and last steps run in parallel.
    Buffer<std::int32_t> places(count);
    std::vector<Bounds> boxes(jobs.size());
    parallel_for(jobs.size(), [&](std::size_t job) {
        for (std::size_t index = firsts[job]; const Photon<float>& photon : jobs[job]) {
            places[index++] = as_signed(bucket_of(cell_of(photon.position)));
            boxes[job].add(convert<double>(photon.position));
        }
    });
    bounds_ = {};
    for (const Bounds& box : boxes) bounds_.add(box);
    for (const std::int32_t bucket : places) ++starts_[bucket];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    for (std::int32_t& place : places) place = --starts_[place];
    parallel_for(jobs.size(), [&](std::size_t job) {
        for (std::size_t index = firsts[job]; const Photon<float>& photon : jobs[job]) {
            const std::int32_t place = places[index++];
            photons_[place] = photon;
            for (int axis = 0; axis < 3; ++axis) positions_[axis][place] = photon.position[axis];
        }
    });
}

PhotonMap::Picks PhotonMap::pick(const Vec3f& position, float u, std::vector<std::int32_t>& found) const {
    if (largest(convert<float>(bounds_.low) - position) > radius_ ||
        largest(position - convert<float>(bounds_.high)) > radius_)
        return {};
    const Vec3<std::int32_t> corner = cell_of(position - radius_);
    int count = 0;
    for (int cell = 0; cell < 8; ++cell) {
        const std::uint32_t bucket = bucket_of(corner + Vec3<std::int32_t>{cell & 1, cell >> 1 & 1, cell >> 2});
        for (int first = starts_[bucket], end = starts_[bucket + 1]; first < end; first += lane_count) {
            const Vec3<Floats> offset =
                each(positions_, [&](const Buffer<float>& values) { return load(&values[first]); }) -
                spread<Floats>(position);
            const LaneSelection near(bits_of(dot(offset, offset) < square(radius_) && first_lanes(end - first)));
            if (std::cmp_less(found.size(), count + lane_count)) found.resize(2 * (found.size() + lane_count));
            store(&found[count], near.pack(lane_indices() + first));
            count += near.count();
        }
    }
    Picks picks{.count = min(count, most_picks)};
    if (count > 0) picks.weight = to_float(count) / to_float(picks.count);
    for (int index = 0; index < picks.count; ++index)
        picks.photons[index] = found[min(to_int((to_float(index) + u) * picks.weight), count - 1)];
    return picks;
}

}  // namespace tondo
