#include "tondo/memory.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "base/spare_memory.hpp"

namespace tondo::test {
namespace {

constexpr std::size_t huge_page = 2 << 20;

TEST(Memory, BuffersOfAnySizeAreAlignedAndUsableToTheirEnd) {
    for (const std::size_t size : {std::size_t{1}, huge_page - 1, huge_page, 3 * huge_page + 1}) {
        const Buffer<std::uint8_t> buffer(size, 7);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % 64, 0U);
        EXPECT_EQ(std::ranges::count(buffer, 7), std::ssize(buffer));
    }
}

TEST(Memory, GrowingOntoHugePagesKeepsTheValues) {
    Buffer<int> buffer(1000);
    std::iota(buffer.begin(), buffer.end(), 0);
    buffer.resize(huge_page);
    EXPECT_EQ(std::accumulate(buffer.begin(), buffer.begin() + 1000, 0), 499500);
}

TEST(Memory, LargeBuffersThatComeAndGoNeverShareBytes) {
    keep_spare_memory();
    std::array<Buffer<std::uint8_t>, 24> buffers;
    for (std::size_t turn = 0; turn < 3 * buffers.size(); ++turn) {
        if (turn == buffers.size()) buffers = {};
        const std::size_t place = turn * 7 % buffers.size();
        buffers[place] = Buffer<std::uint8_t>(huge_page + (turn % 5 << 16), static_cast<std::uint8_t>(place));
    }
    for (std::size_t place = 0; const Buffer<std::uint8_t>& buffer : buffers) {
        EXPECT_EQ(buffer.front(), place);
        EXPECT_EQ(buffer.back(), place++);
    }
}

TEST(Memory, ElementsWithConstructorsAreStillConstructed) {
    struct Named {
        std::string name = "unnamed";
    };
    EXPECT_EQ(Buffer<Named>(3).back().name, "unnamed");
}

TEST(Memory, SharedBytesTakeTheBufferWithoutCopyingAndOutliveTheFirstOwner) {
    Buffer<std::uint8_t> buffer(100, 7);
    const std::uint8_t* const address = buffer.data();
    SharedBytes first = SharedBytes::adopt(std::move(buffer));
    const SharedBytes second = first;
    first = {};
    EXPECT_EQ(second.bytes.data(), address);
    EXPECT_EQ(std::ranges::count(second.bytes, 7), 100);
}

}  // namespace
}  // namespace tondo::test
