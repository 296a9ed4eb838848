#include "jobs/json_text.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "render/words.hpp"
#include "tondo/render_job.hpp"

namespace tondo {
namespace {

/// `spell` gives the JSON of a value.
template <class Map, class Spell>
std::string members(const Map& map, std::string_view separator, const Spell& spell) {
    std::string text;
    for (const auto& [key, value] : map) {
        text += formatted("{}{}: {}", text.empty() ? "" : separator, json_string(formatted("{}", key)), spell(value));
    }
    return text;
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
    return join(std::vector<std::string_view>(items.begin(), items.end()), separator);
}

}  // namespace

std::string json_string(std::string_view text) {
    const bool is_utf8 = simdjson::validate_utf8(text);
    std::string quoted = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < 0x20 || byte == 0x7F || (byte > 0x7F && !is_utf8)) {
            quoted += formatted("\\u{:04x}", byte);
        } else {
            if (letter == '"' || letter == '\\') quoted += '\\';
            quoted += letter;
        }
    }
    return quoted + '"';
}

// Adding 0 turns -0 into 0.
std::string json_number(double number) { return std::isfinite(number) ? formatted("{}", number + 0.0) : "null"; }

std::string json_list(const std::vector<std::string>& items) { return '[' + joined(items, ", ") + ']'; }

std::string json_numbers(const std::vector<double>& numbers) {
    std::vector<std::string> items(numbers.size());
    std::ranges::transform(numbers, items.begin(), json_number);
    return json_list(items);
}

std::string json_rows(const std::vector<std::vector<double>>& rows) {
    std::vector<std::string> items(rows.size());
    std::ranges::transform(rows, items.begin(), json_numbers);
    return json_list(items);
}

std::string json_matrix(const Transform& transform) {
    const auto [x, y, z, origin] = transform;
    return json_rows({{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}, {0, 0, 0, 1}});
}

JsonObject& JsonObject::add_json(std::string_view key, const std::string& json) {
    members_.push_back(json_string(key) + ": " + json);
    return *this;
}

std::string JsonObject::text() const { return '{' + joined(members_, ", ") + '}'; }
std::string JsonObject::lines() const { return "{\n  " + joined(members_, ",\n  ") + "\n}\n"; }

std::string names_json(const std::map<std::uint32_t, std::string>& names) {
    return "{\n  " + members(names, ",\n  ", json_string) + "\n}\n";
}

std::string to_json(const Stats& stats) {
    return formatted(R"({{"milliseconds": {{{}}}, "counts": {{{}}}}})",
                     members(stats.milliseconds, ", ", [](double time) { return formatted("{:.3f}", time); }),
                     members(stats.counts, ", ", [](std::uint64_t count) { return count; }));
}

}  // namespace tondo
