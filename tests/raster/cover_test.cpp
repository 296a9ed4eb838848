#include "raster/cover.hpp"

#include <gmock/gmock.h>

#include <random>

#include "math/vectors.hpp"
#include "raster/bins.hpp"

namespace tondo::test {
namespace {

using Corners = std::array<Vec2f, 3>;

/// How many of the triangles cover each sample. Corners are in pixels from the centre.
std::vector<int> cover_counts(const std::vector<Corners>& triangles, Size size, int samples) {
    const Grid grid(size, samples);
    Bins bins;
    bins.reset(grid, 1);
    Binner& binner = bins.binner(0);
    binner.begin_run(0, Keep::both_windings);
    for (const Corners& corners : triangles) {
        const auto point = [&](int index) {
            return spread<Floats>(Vec4f{corners[index].x, corners[index].y, 0.5F, 1});
        };
        binner.add({point(0), point(1), point(2)}, 1, 1);
    }
    binner.end_run();

    std::vector<int> counts(size.area() * samples);
    std::vector<BinEntry> entries;
    for (int index = 0; index < grid.tile_count(); ++index) {
        const Tile tile = grid.tile(index);
        const auto count = [&](std::int32_t /*element*/, int block, const Coverage& coverage) {
            const Vec2<int> corner = tile.corner - grid.picture().corner + Tile::offset_of(block);
            for (int sample = 0; sample < samples; ++sample) {
                for_each_lane(bits_of(coverage.inside(sample)), [&](int lane) {
                    const int x = corner.x + lane % block_width;
                    const int y = corner.y + lane / block_width;
                    if (x < size.width && y < size.height) ++counts[(y * size.width + x) * samples + sample];
                });
            }
        };
        bins.collect(index, entries);
        for (const BinEntry& entry : entries) cover(*entry.packet, grid, tile, count);
    }
    return counts;
}

/// A sheet of cells around the centre. Corners are jittered by multiples of `step`, so that many edges meet samples.
std::vector<Corners> jittered_sheet(int cells, float cell_side, float step) {
    std::mt19937 random(3);
    std::uniform_real_distribution<float> jitter(-0.2F, 0.2F);
    std::vector<Vec2f> points;
    const auto place = [&](int line) {
        return std::round((to_float(line - cells / 2) + jitter(random)) * cell_side / step) * step;
    };
    for (int y = 0; y <= cells; ++y) {
        for (int x = 0; x <= cells; ++x) points.push_back({place(x), place(y)});
    }
    std::vector<Corners> triangles;
    for (int y = 0; y < cells; ++y) {
        for (int x = 0; x < cells; ++x) {
            const auto at = [&](int right, int down) { return points[(y + down) * (cells + 1) + x + right]; };
            triangles.push_back({at(0, 0), at(1, 0), at(1, 1)});
            triangles.push_back({at(0, 0), at(0, 1), at(1, 1)});
        }
    }
    return triangles;
}

class SharedEdges : public testing::TestWithParam<int> {};

TEST_P(SharedEdges, CoverEachSampleOnce) {
    struct Sheet {
        int cells;
        float cell_side, step;
    };
    // Smaller than a pixel, through pixel centres, through samples, across tiles, and beyond the guard band.
    for (const Sheet sheet :
         {Sheet{160, 0.7F, 0.01F}, Sheet{16, 8, 1}, Sheet{40, 3, 0.125F}, Sheet{4, 90, 0.3F}, Sheet{2, 1e5F, 1e5F}}) {
        const std::vector<int> counts =
            cover_counts(jittered_sheet(sheet.cells, sheet.cell_side, sheet.step), {101, 70}, GetParam());
        EXPECT_EQ(std::ranges::count(counts, 1), std::ssize(counts)) << "cells of " << sheet.cell_side << " pixels";
    }
}

INSTANTIATE_TEST_SUITE_P(Samples, SharedEdges, testing::Values(1, 4, 16));

TEST(Cover, TheWidestPictureIsWatertight) {
    const std::vector<int> counts = cover_counts(jittered_sheet(4, 5000, 1), {16384, 9}, 4);
    EXPECT_EQ(std::ranges::count(counts, 1), std::ssize(counts));
}

TEST(Cover, RandomTrianglesCoverThePixelsWhoseCentresTheyHold) {
    constexpr int side = 80;
    std::mt19937 random(4);
    std::uniform_real_distribution<float> any(-1, 1);
    for (int trial = 0; trial < 100; ++trial) {
        const float reach = std::exp2(6 + 5 * any(random));
        const auto corner = [&] { return Vec2f{any(random), any(random)} * reach; };
        const Corners corners{corner(), corner(), corner()};
        const std::vector<int> counts = cover_counts({corners}, {side, side}, 1);
        for (int pixel = 0; pixel < side * side; ++pixel) {
            std::array<float, 3> distances{};
            for (int edge = 0; edge < 3; ++edge) {
                const Vec2f along = corners[(edge + 1) % 3] - corners[edge];
                const Vec2f to =
                    Vec2f{to_float(pixel % side - side / 2), to_float(pixel / side - side / 2)} - corners[edge];
                distances[edge] = (along.x * to.y - along.y * to.x) / std::hypot(along.x, along.y);
            }
            const auto [least, most] = std::ranges::minmax(distances);
            constexpr float snapping = 0.1F;
            const float clearance = std::max(least, -most);
            if (std::abs(clearance) < snapping) continue;
            ASSERT_EQ(counts[pixel], clearance > 0 ? 1 : 0) << "trial " << trial << ", pixel " << pixel;
        }
    }
}

TEST(Cover, ATriangleCoversItsArea) {
    const std::vector<int> counts = cover_counts({{{{-20.3F, -10.1F}, {19.7F, -10.1F}, {3, 19.9F}}}}, {64, 64}, 16);
    EXPECT_NEAR(static_cast<double>(std::ranges::count(counts, 1)) / 16, 40 * 30 / 2.0, 2);
}

}  // namespace
}  // namespace tondo::test
