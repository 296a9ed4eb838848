#include "formats/memory_budget.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"

namespace tondo {

std::uint64_t MemoryBudget::allowed() const {
    return fixed_.value_or(limits::decoded_bytes_for_any_model + limits::decoded_bytes_per_input_byte * input_);
}

std::string MemoryBudget::excess(std::uint64_t bytes) const {
    return formatted("claims {} MiB, but a model of this size may decode to {} MiB (--max-decompressed)",
                     bytes / limits::mebibyte, allowed() / limits::mebibyte);
}

void MemoryBudget::claim(std::uint64_t bytes) const {
    if (bytes > allowed()) fail("it {}", excess(bytes));
    // Which claim is the last straw depends on timing, so none is named.
    if (spent_.fetch_add(bytes) + bytes > allowed()) fail_as_spent();
}

void MemoryBudget::fail_as_spent() const {
    fail("it decodes to more than the {} MiB allowed for its size (--max-decompressed)", allowed() / limits::mebibyte);
}

}  // namespace tondo
