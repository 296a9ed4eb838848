#include "formats/obj/mtl.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/text.hpp"
#include "formats/text_scanner.hpp"
#include "formats/uv.hpp"

namespace tondo::obj {
namespace {

/// The next word of a line, if it is a finite number.
std::optional<float> find_factor(TextScanner& line) {
    const std::optional<double> number = line.find_number();
    return number && std::abs(*number) < 1e30 ? std::optional(static_cast<float>(*number)) : std::nullopt;
}

/// One number stands for a grey. The spectral and XYZ forms change nothing.
void read_color(TextScanner& line, Vec3f& color) {
    const std::optional<float> red = find_factor(line);
    if (red) color = {*red, find_factor(line).value_or(*red), find_factor(line).value_or(*red)};
}

/// A file name, which may hold spaces, with options before it or after it.
ClassicMap read_map(TextScanner& line) {
    constexpr auto with_one_word = std::to_array<std::string_view>(
        {"-blendu", "-blendv", "-boost", "-cc", "-colorspace", "-imfchan", "-texres", "-type"});
    ClassicMap map;
    Vec2f scale{1, 1};
    Vec2f offset{0, 0};
    const auto read_pair = [&](Vec2f pair) {
        pair = {find_factor(line).value_or(pair.x), find_factor(line).value_or(pair.y)};
        find_factor(line);
        return pair;
    };
    const char* name_start = nullptr;
    for (std::string_view option = line.word(); !option.empty(); option = line.word()) {
        if (option == "-s") {
            scale = read_pair(scale);
        } else if (option == "-o") {
            offset = read_pair(offset);
        } else if (option == "-t" || option == "-mm") {
            read_pair({});
        } else if (option == "-bm") {
            map.strength = find_factor(line).value_or(1);
        } else if (option == "-clamp") {
            map.texture.sampler.wrap_u = map.texture.sampler.wrap_v = line.word() == "on" ? Wrap::clamp : Wrap::repeat;
        } else if (std::ranges::count(with_one_word, option) > 0) {
            line.word();
        } else {
            if (name_start == nullptr) name_start = option.data();
            map.file = unquoted({name_start, option.data() + option.size()});
        }
    }
    place_from_bottom(map.texture, scale, offset);
    return map;
}

class MaterialReader {
public:
    explicit MaterialReader(ClassicMaterial& material) : material_(material) { material.factors.tints_map = true; }

    void read(std::string_view keyword, TextScanner line) {
        const auto is = [&](std::string_view name) { return equal_ignoring_case(keyword, name); };
        using enum MapRole;
        constexpr std::array<std::pair<std::string_view, MapRole>, 9> maps{{{"map_Kd", diffuse},
                                                                            {"map_d", opacity},
                                                                            {"map_Ke", emission},
                                                                            {"map_bump", bump},
                                                                            {"bump", bump},
                                                                            {"norm", bump},
                                                                            {"map_Kn", bump},
                                                                            {"map_Pr", roughness},
                                                                            {"map_Pm", metallic}}};
        for (const auto& [name, role] : maps) {
            if (is(name)) material_.map(role) = read_map(line);
        }

        ClassicFactors& factors = material_.factors;
        if (is("Kd")) return read_color(line, factors.diffuse);
        if (is("Ks")) return read_color(line, factors.specular);
        if (is("Ke")) return read_color(line, factors.emission);

        const std::optional<float> value = find_factor(line);
        if (!value) return;
        if (is("Ns")) factors.shininess = *value;
        if (is("Ni")) factors.ior = *value;
        if (is("Pr")) factors.roughness = value;
        if (is("Pm")) factors.metallic = value;
        if (is("Ps")) factors.sheen = *value;
        if (is("Pc")) factors.clearcoat = *value;
        if (is("Pcr")) factors.clearcoat_roughness = *value;
        if (is("d")) factors.opacity = *value;
        has_dissolve_ |= is("d");
        // Tr is 1 - d, but MeshLab writes 1 for what is opaque.
        if (is("Tr") && !has_dissolve_ && *value < 1) factors.opacity = 1 - *value;
        if (is("illum")) {
            factors.is_mirror = *value == 3 || *value == 5;
            factors.is_glass = *value == 7;
        }
    }

private:
    ClassicMaterial& material_;
    bool has_dissolve_ = false;
};

}  // namespace

void read_mtl(std::string_view text, MaterialsByName& materials) {
    std::optional<MaterialReader> reader;
    for (TextScanner lines(text); !lines.at_end();) {
        const std::string_view keyword = lines.word();
        const std::string_view rest = lines.rest_of_line();
        if (equal_ignoring_case(keyword, "newmtl")) {
            const std::string name(rest);
            reader.emplace(materials[name] = {.name = name});
        } else if (reader) {
            reader->read(keyword, TextScanner(rest));
        }
    }
}

}  // namespace tondo::obj
