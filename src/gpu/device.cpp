#include "gpu/device.hpp"

#include "base/fail.hpp"
#include "base/integers.hpp"
#include "base/shared_library.hpp"

namespace tondo::gpu {
namespace {

void check_call(const char* problem) {
    if (problem != nullptr) fail("--device cuda: {}", problem);
}

const DeviceCalls* load_calls() {
    const char* const other = std::getenv("TONDO_DEVICE_MODULE");
    try {
        return SharedLibrary(other != nullptr ? other : "libtondo-cuda.so")
            .function<decltype(tondo_device_calls)>("tondo_device_calls")();
    } catch (const Error& error) {
        fail("--device cuda: this tondo has no CUDA module, which is built where nvcc is found ({})", error.what());
    }
}

}  // namespace

Card::Card() : calls_(load_calls()) {
    if (calls_->launch_size != sizeof(Launch)) check_call("the CUDA module is of another version of tondo");
    check_call(calls_->open());
}

const Card& Card::shared() {
    static const Card device;
    return device;
}

std::size_t Card::free_memory() const {
    std::size_t bytes = 0;
    check_call(calls_->free_memory(&bytes));
    return bytes;
}

void* Card::allocate(std::size_t bytes) const {
    void* memory = nullptr;
    if (const char* const problem = calls_->allocate(&memory, bytes))
        fail("--device cuda: {}: {} MiB more are needed", problem, bytes >> 20);
    return memory;
}

/// It can fail only after an error that has been reported, or as the process ends.
void Card::release(void* memory) const noexcept { calls_->release(memory); }

void Card::clear(void* memory, std::size_t bytes) const {
    if (bytes > 0) check_call(calls_->clear(memory, bytes));
}

void Card::copy(void* to, const void* from, std::size_t bytes) const {
    if (bytes > 0) check_call(calls_->copy(to, from, bytes));
}

void Card::run(Stage stage, Launch& launch, std::size_t count, std::int32_t* scratch) const {
    launch.count = static_cast<int>(count);
    if (count > 0) check_call(calls_->run(stage, &launch, scratch));
}

void* Arena::take(std::size_t bytes) {
    constexpr std::size_t alignment = 256;
    constexpr std::size_t chunk = std::size_t{2} << 20;
    bytes = round_up(bytes, alignment);
    if (bytes > left_.size()) {
        void* const memory = chunks_.emplace_back(Card::shared().allocate(std::max(bytes, chunk))).get();
        if (bytes >= chunk) return memory;
        left_ = {static_cast<std::byte*>(memory), chunk};
    }
    return std::exchange(left_, left_.subspan(bytes)).data();
}

}  // namespace tondo::gpu
