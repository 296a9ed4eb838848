#include "formats/text.hpp"

#include "tondo/text.hpp"

namespace tondo {

std::string printable(std::string_view text) {
    constexpr std::size_t longest = 200;
    const std::string shown = inert(text.substr(0, longest));
    return text.size() > longest ? shown + "..." : shown;
}

}  // namespace tondo
