#include "formats/assimp/survey.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/local_positions.hpp"
#include "formats/text_scanner.hpp"

namespace tondo::assimp {

Coordinates Coordinates::parse(std::string_view text, char separator) {
    Coordinates coordinates{text};
    for (TextScanner numbers(text); !numbers.at_end();) {
        const std::optional<double> number = separator == ' ' ? numbers.find_number() : numbers.leading_number();
        if (!number) return {text};  // for Assimp to judge
        coordinates.values.push_back(*number);
        if (separator != ' ' && !numbers.at_end()) numbers.take(separator);
    }
    return coordinates;
}

std::string Coordinates::as_text(char separator) const {
    std::string text;
    for (const double value : values) text += formatted("{}{}", value, separator);
    text.pop_back();
    return text;
}

Survey move_to_origin(std::string_view file, std::vector<Coordinates>& meshes,
                      const std::function<std::string(const Coordinates&)>& spell) {
    Bounds bounds;
    for (const auto& [source, values] : meshes) {
        if (values.empty() || values.size() % 3 != 0) return {};
        for (std::size_t at = 0; at < values.size(); at += 3)
            bounds.add(Vec3d{values[at], values[at + 1], values[at + 2]});
    }
    Survey survey{.origin = local_origin(bounds)};
    if (survey.origin == Vec3d{}) return survey;

    const char* copied = file.data();
    for (Coordinates& mesh : meshes) {
        for (std::size_t at = 0; at < mesh.values.size(); ++at)
            mesh.values[at] -= survey.origin[static_cast<int>(at % 3)];
        survey.rewritten.append(copied, mesh.source.data()).append(spell(mesh));
        copied = mesh.source.data() + mesh.source.size();
    }
    survey.rewritten.append(copied, file.data() + file.size());
    return survey;
}

}  // namespace tondo::assimp
