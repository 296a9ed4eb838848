#include "formats/gltf/document.hpp"

#include "base/fail.hpp"
#include "formats/text.hpp"

namespace tondo::gltf {

int Table::choose(std::string_view kind, const std::string& choice) const {
    std::string known;
    int by_index = none;
    for (int index = 0; index < std::ssize(entries_); ++index) {
        const std::string name = entries_[index]["name"].text_or_empty();
        if (name == choice) return index;
        if (choice == std::to_string(index)) by_index = index;
        known += formatted("{}{}{}", index == 0 ? "" : ", ", index, name.empty() ? "" : ' ' + excerpt(name));
    }
    if (by_index == none)
        fail("there is no {} {}; the file has {}", kind, excerpt(choice), known.empty() ? "none" : known);
    return by_index;
}

}  // namespace tondo::gltf
