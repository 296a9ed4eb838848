// How the lists of the shader options are spelt. A repeated flag, or a scene file's list, arrives joined by commas.

#include "render/values.hpp"

#include "base/fail.hpp"
#include "render/words.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

/// A part without "=" belongs to the value before it.
std::vector<Assignment<std::string>> split_assignments(std::string_view text, std::string_view form) {
    std::vector<Assignment<std::string>> assignments;
    for (const std::string_view part : split(text, ",")) {
        const std::size_t sign = part.find('=');
        if (sign == 0 || (sign == std::string_view::npos && assignments.empty())) break;
        if (sign == std::string_view::npos) {
            assignments.back().value += "," + std::string(part);
        } else {
            assignments.push_back({std::string(part.substr(0, sign)), std::string(part.substr(sign + 1))});
        }
    }
    if (assignments.empty() || text.find(",=") != std::string_view::npos)
        fail<UsageError>("expected {}, not '{}'", form, text);
    return assignments;
}

template <class T, class Spell>
std::string spell_each(const std::vector<T>& values, const Spell& spell_one) {
    std::string text;
    for (const T& value : values) text += (text.empty() ? "" : ",") + spell_one(value);
    return text;
}

}  // namespace

void parse(std::string_view text, std::vector<fs::path>& value) {
    value.clear();
    for (const std::string_view part : split(text, ",")) parse(part, value.emplace_back());
    if (value.empty()) throw UsageError("the value is empty");
}

void parse(std::string_view text, std::vector<UniformValue>& value) {
    value.clear();
    for (const auto& [name, list] : split_assignments(text, "NAME=VALUE")) {
        std::vector<double>& numbers = value.emplace_back(name).value;
        for (const std::string_view part : split(list, ",")) {
            numbers.push_back(part == "true" ? 1 : 0);
            if (part != "true" && part != "false") parse(part, numbers.back());
            check(numbers.back(), Range::coordinates());
        }
    }
}

void parse(std::string_view text, std::vector<TextureFile>& value) {
    value.clear();
    for (const auto& [name, path] : split_assignments(text, "NAME=FILE")) parse(path, value.emplace_back(name).value);
}

std::string spell(const std::vector<fs::path>& value) {
    return spell_each(value, [](const fs::path& path) { return path.string(); });
}

std::string spell(const std::vector<UniformValue>& value) {
    return spell_each(value, [](const UniformValue& uniform) {
        return uniform.name + "=" + spell_each(uniform.value, [](double number) { return spell(number); });
    });
}

std::string spell(const std::vector<TextureFile>& value) {
    return spell_each(value, [](const TextureFile& texture) { return texture.name + "=" + texture.value.string(); });
}

}  // namespace tondo
