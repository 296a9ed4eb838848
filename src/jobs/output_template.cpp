#include "jobs/output_template.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "render/values.hpp"

namespace tondo {

OutputTemplate::OutputTemplate(std::string_view pattern) {
    within<UsageError>(pattern, [&] {
        for (std::string_view rest = pattern; !rest.empty();) {
            std::size_t used = std::min(rest.find_first_of("{}"), rest.size());
            if (used > 0) {
                pieces_.push_back({.text = std::string(rest.substr(0, used))});
            } else if (rest.starts_with("{{") || rest.starts_with("}}")) {
                pieces_.push_back({.text = {rest.front()}});
                used = 2;
            } else if (const std::size_t end = rest.find('}'); end != 0 && end != std::string_view::npos) {
                pieces_.push_back(parse_field(rest.substr(1, end - 1)));
                used = end + 1;
            } else {
                throw UsageError("a brace has no partner; double it to have it in the name");
            }
            rest.remove_prefix(used);
        }
    });
}

OutputTemplate::Piece OutputTemplate::parse_field(std::string_view inside) {
    const std::size_t colon = inside.find(':');
    Piece piece{.field = static_cast<Field>(parse_name(inside.substr(0, colon), "model|view|frame|pass"))};
    if (colon == std::string_view::npos) return piece;

    if (piece.field != Field::view && piece.field != Field::frame) throw UsageError("only numbers can be padded");
    std::string_view width = inside.substr(colon + 1);
    if (width.ends_with('d')) width.remove_suffix(1);  // as Python writes it
    parse(width, piece.digits);
    check(piece.digits, Range::between(1, 20));
    return piece;
}

bool OutputTemplate::has(Field field) const { return std::ranges::count(pieces_, field, &Piece::field) > 0; }

std::filesystem::path OutputTemplate::fixed_folder() const {
    std::string start;
    for (auto piece = pieces_.begin(); piece != pieces_.end() && piece->field == Field::text; ++piece)
        start += piece->text;
    return std::filesystem::path(start).parent_path();
}

std::filesystem::path OutputTemplate::expand(const Values& values) const {
    std::string path;
    for (const auto& [field, text, digits] : pieces_) {
        switch (field) {
            case Field::model:
                path += values.model;
                break;
            case Field::view:
            case Field::frame:
                path += formatted("{:0{}}", field == Field::view ? values.view : values.frame, digits);
                break;
            case Field::pass:
                path += spell(values.pass);
                break;
            case Field::text:
                path += text;
                break;
        }
    }
    return path;
}

}  // namespace tondo
