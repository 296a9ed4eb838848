#pragma once

// Sorts triangles into the tiles that they touch. Each thread has a `Binner` of its own, so nothing is locked or
// merged.

#include <vector>

#include "raster/packet.hpp"

namespace tondo {

using ClipTriangle = std::array<ClipPoint<Floats>, 3>;

/// As wound on the screen.
enum class Keep : std::uint8_t { both_windings, counter_clockwise, clockwise };

struct BinEntry {
    std::uint64_t order;
    const Packet* packet;
    float nearest;      ///< No sample of the packet has a greater depth.
    std::int32_t area;  ///< About how many pixels of the tile its triangles cover, counting each one's.
};

inline std::size_t area_of(std::span<const BinEntry> entries) {
    std::size_t area = 0;
    for (const BinEntry& entry : entries) area += entry.area;
    return area;
}

class Binner {
public:
    /// Forgets everything, and keeps the memory.
    void reset(const Grid& grid);

    /// Starts a run of triangles. `BinEntry::order` rises with `run`, whichever thread added them and when.
    void begin_run(std::uint64_t run, Keep keep);
    /// Clips and snaps the triangles, and drops those that face away or cover no sample. The rest keep their
    /// order. No element may be 0.
    void add(const ClipTriangle& triangles, Ints element, LaneBits lanes);
    void end_run();

    std::span<const BinEntry> entries(int tile) const { return tiles_[tile]; }
    std::uint64_t triangle_count() const { return triangle_count_; }

    static constexpr int run_shift = 16;  ///< A run holds fewer packets than 2 to this power.

private:
    void add_inside(const ClipTriangle& triangles, Ints element, LaneBits lanes);
    void add_clipped(const ClipTriangle& triangles, Ints element, LaneBits inside, LaneBits outside);
    void bin_pending();
    Packet& new_packet();

    static constexpr std::size_t packet_vectors = sizeof(Packet) / sizeof(Ints);
    using PacketFields = std::array<Ints, packet_vectors>;
    static constexpr std::size_t packets_per_page = 256;

    const Grid* grid_ = nullptr;
    Keep keep_ = Keep::both_windings;
    std::uint64_t next_order_ = 0;
    std::uint64_t triangle_count_ = 0;
    /// Survivors that do not fill a packet yet: each of its vectors, with room to run over.
    alignas(Ints) std::array<std::array<std::int32_t, std::size_t{2} * lane_count>, packet_vectors> pending_{};
    int pending_count_ = 0;
    std::vector<Buffer<Packet>> pages_;
    std::size_t packet_count_ = 0;
    std::vector<std::vector<BinEntry>> tiles_;
};

class Bins {
public:
    /// `grid` must outlive the use of the bins.
    void reset(const Grid& grid, int workers);
    Binner& binner(int worker) { return binners_[worker]; }

    /// Replaces `entries` with the tile's, in no order.
    void collect(int tile, std::vector<BinEntry>& entries) const;
    std::uint64_t triangle_count() const;

private:
    std::vector<Binner> binners_;
};

}  // namespace tondo
