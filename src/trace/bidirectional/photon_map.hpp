#pragma once

// One round's photons, in a hashed grid.

#include <span>

#include "math/sequence.hpp"
#include "math/vectors.hpp"
#include "tondo/memory.hpp"

namespace tondo {

template <class Float>
struct Photon {
    Vec3<Float> position;
    Float rivals;  ///< `Rivalry::earlier`
    Vec3<Float> to_light;
    Float depth;
    Vec3<Float> power;  ///< Over the cosine at which it landed.
    Float flags;        ///< The bits of its path's,
    Vec3<Float> normal;
    Float history;  ///< and of its events.
};

class PhotonMap {
public:
    /// Takes the photons of each job, in order.
    void build(std::span<const std::vector<Photon<float>>> jobs, float radius);

    const Photon<float>* photons() const { return photons_.data(); }
    bool is_empty() const { return photons_.empty(); }

    static constexpr int most_picks = 4;
    struct Picks {
        std::array<std::int32_t, most_picks> photons;
        int count = 0;
        float weight = 0;  ///< How many photons each stands for.
    };
    /// A few of the photons within the radius of a point, evenly spaced among them from `u` on. `found` is scratch.
    Picks pick(const Vec3f& position, float u, std::vector<std::int32_t>& found) const;

private:
    Vec3<std::int32_t> cell_of(const Vec3f& position) const;
    std::uint32_t bucket_of(const Vec3<std::int32_t>& cell) const;

    float radius_ = 0;
    Bounds bounds_;
    Buffer<Photon<float>> photons_;
    Vec3<Buffer<float>> positions_;
    std::vector<std::int32_t> starts_;  ///< Of each bucket, and then the end.
};

}  // namespace tondo
