#include "formats/gltf/document.hpp"

#include "base/limits.hpp"

namespace tondo::gltf {

void MemoryBudget::set_input_size(std::size_t bytes) {
    allowed_ = limits::decoded_bytes_for_any_model + limits::decoded_bytes_per_input_byte * bytes;
}

void MemoryBudget::claim(std::size_t bytes, Json place) const {
    constexpr int mebibyte = 1 << 20;
    if (bytes > allowed_) {
        place.fail("claims {} MiB, but a model of this size may decode to {} MiB", bytes / mebibyte,
                   allowed_ / mebibyte);
    }
    // Which claim is the last straw depends on timing, so none is named.
    if (spent_.fetch_add(bytes) + bytes > allowed_)
        fail("it decodes to more than the {} MiB allowed for its size", allowed_ / mebibyte);
}

}  // namespace tondo::gltf
