#include "tondo/memory.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <string>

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
