#include "base/parallel.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include "support/scratch.hpp"

namespace tondo::test {
namespace {

using namespace std::chrono_literals;
using testing::Each;

bool sums_correctly() {
    std::atomic<std::size_t> sum{0};
    parallel_for(1000, [&](std::size_t index) { sum += index; });
    return sum == 499500;
}

/// Whether a loop really has `threads` calls under way at one moment.
bool runs_at_once(int threads) {
    const auto deadline = std::chrono::steady_clock::now() + 20s;
    std::atomic<int> arrived{0};
    with_threads(threads, [&] {
        parallel_for(threads, [&](std::size_t) {
            ++arrived;
            while (arrived < threads && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(100us);
        });
    });
    return std::chrono::steady_clock::now() < deadline;
}

/// False also if the child hangs.
bool holds_in_child(const std::function<bool()>& fact) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(30);
        _exit(fact() ? 0 : 1);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

class OnThreads : public testing::TestWithParam<int> {
protected:
    static void run(const std::function<void()>& work) { with_threads(GetParam(), work); }
};

TEST_P(OnThreads, EachIndexIsVisitedOnce) {
    for (const std::size_t count : {0, 1, 3, 1000}) {
        std::vector<int> visits(count);
        run([&] { parallel_for(count, [&](std::size_t index) { ++visits[index]; }); });
        EXPECT_THAT(visits, Each(1));
    }
}

TEST_P(OnThreads, ThatManyThreadsWork) { EXPECT_TRUE(runs_at_once(GetParam())); }

TEST_P(OnThreads, AWorkerRunsOneCallAtATime) {
    std::vector<std::atomic<bool>> is_busy(GetParam());
    run([&] {
        parallel_for(200, [&](std::size_t, int worker) {
            EXPECT_FALSE(is_busy.at(worker).exchange(true));
            EXPECT_TRUE(sums_correctly());
            is_busy[worker] = false;
        });
    });
}

TEST_P(OnThreads, NestedLoopsKeepTheCountAndCoverEveryPair) {
    std::vector<int> counts(20 * 30);
    run([&] {
        parallel_for(20, [&](std::size_t row) {
            parallel_for(30, [&](std::size_t column) { counts[row * 30 + column] += thread_count(); });
        });
    });
    EXPECT_THAT(counts, Each(GetParam()));
}

// Otherwise a call that holds a lock around an inner loop could wait for itself.
TEST_P(OnThreads, AThreadThatWaitsForAnInnerLoopStartsNoOuterCall) {
    static thread_local bool is_inside = false;
    const auto outer_call = [](std::size_t) {
        EXPECT_FALSE(std::exchange(is_inside, true));
        parallel_for(3, [](std::size_t index) { std::this_thread::sleep_for(index * 100us); });
        is_inside = false;
    };
    run([&] { parallel_for(3, [&](std::size_t) { parallel_for(100, outer_call); }); });
}

TEST_P(OnThreads, TheLowestIndexThatThrowsIsReported) {
    const auto throw_from_five = [](std::size_t index) {
        if (index == 5) std::this_thread::sleep_for(20ms);  // so that later ones throw first
        if (index >= 5) throw UsageError("index " + std::to_string(index) + ".");
    };
    EXPECT_THAT([&] { run([&] { parallel_for(100, throw_from_five); }); }, fails_with<UsageError>("index 5."));
    run([] { EXPECT_TRUE(sums_correctly()); });
}

TEST_P(OnThreads, RangesDoNotDependOnTheCount) {
    std::vector<std::size_t> ends(3);
    run([&] { parallel_ranges(25, 10, [&](std::size_t begin, std::size_t end) { ends.at(begin / 10) = end; }); });
    EXPECT_THAT(ends, testing::ElementsAre(10, 20, 25));
}

TEST_P(OnThreads, ParentAndChildBothKeepTheirThreadsAfterEveryFork) {
    const auto works = [] { return runs_at_once(GetParam()) && sums_correctly(); };
    for (int round = 0; round < 20; ++round) {
        ASSERT_TRUE(works());
        ASSERT_TRUE(holds_in_child([&] { return works() && holds_in_child(works); }));
    }
}

INSTANTIATE_TEST_SUITE_P(Parallel, OnThreads, testing::Values(1, 2, 7), testing::PrintToStringParamName());

TEST(Parallel, ZeroThreadsKeepsTheEnclosingCount) {
    const int processors = thread_count();
    with_threads(3, [] {
        with_threads(0, [] { EXPECT_EQ(thread_count(), 3); });
        with_threads(1, [] { EXPECT_EQ(thread_count(), 1); });
        EXPECT_EQ(thread_count(), 3);
    });
    EXPECT_EQ(thread_count(), processors);
}

TEST(Parallel, AChildForkedWhileAnotherThreadLoopsStillWorks) {
    std::atomic<bool> is_done{false};
    const std::jthread looper([&] {
        while (!is_done) with_threads(3, sums_correctly);
    });
    for (int round = 0; round < 50; ++round) EXPECT_TRUE(holds_in_child(sums_correctly));
    is_done = true;
}

TEST(Parallel, AChildForkedWhileAThreadThatLoopedIsIdleStillWorks) {
    std::latch has_looped(1);
    std::latch has_forked(1);
    const std::jthread idler([&] {
        EXPECT_TRUE(runs_at_once(2));
        has_looped.count_down();
        has_forked.wait();
    });
    has_looped.wait();
    EXPECT_TRUE(holds_in_child(sums_correctly));
    EXPECT_TRUE(runs_at_once(2));
    has_forked.count_down();
}

}  // namespace
}  // namespace tondo::test
