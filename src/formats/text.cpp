#include "formats/text.hpp"

namespace tondo {

std::string printable(std::string_view text) {
    constexpr std::size_t longest = 200;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
    return text.size() > longest ? shown + "..." : shown;
}

}  // namespace tondo
