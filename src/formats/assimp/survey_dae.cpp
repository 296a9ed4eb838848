#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "formats/assimp/survey.hpp"
#include "formats/text_scanner.hpp"
#include "formats/xml_scanner.hpp"

namespace tondo::assimp {

Survey survey_dae(std::string_view file, int nesting) {
    XmlScanner xml(file, nesting);
    if (!xml.next() || xml.name() != "COLLADA")
        fail("{}", file.empty() ? "the file is empty" : "not DAE: it has no COLLADA element");

    std::optional<Axis> up;
    std::optional<double> unit;
    std::string source;
    std::map<std::string, std::string_view> arrays;  // by the reference to their source
    std::vector<Coordinates> meshes;
    while (xml.next()) {
        const std::string_view name = xml.name();
        if (name == "up_axis" && !up) {
            const std::string_view axis = TextScanner(xml.content()).word();
            up = axis == "X_UP" ? Axis::x : axis == "Z_UP" ? Axis::z : Axis::y;
        }
        if (name == "unit" && !unit) unit = xml.find_number("meter");
        if (name == "source") source = '#' + xml.text("id");
        if (name == "float_array") arrays[source] = xml.content();
        if (name == "input" && xml.parent() == "vertices" && xml.text("semantic") == "POSITION") {
            if (const auto array = arrays.extract(xml.text("source")))
                meshes.push_back(Coordinates::parse(array.mapped(), ' '));
        }
    }
    std::ranges::sort(meshes, {}, [](const Coordinates& mesh) { return mesh.source.data(); });
    Survey survey = move_to_origin(file, meshes, [](const Coordinates& mesh) { return mesh.as_text(' '); });
    survey.up = up.value_or(Axis::y);
    survey.unit = unit.value_or(1);
    return survey;
}

}  // namespace tondo::assimp
