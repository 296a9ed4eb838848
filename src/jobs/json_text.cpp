#include "jobs/json_text.hpp"

#include <simdjson.h>

#include "base/fail.hpp"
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

std::string names_json(const std::map<std::uint32_t, std::string>& names) {
    return "{\n  " + members(names, ",\n  ", json_string) + "\n}\n";
}

std::string to_json(const Stats& stats) {
    return formatted(R"({{"milliseconds": {{{}}}, "counts": {{{}}}}})",
                     members(stats.milliseconds, ", ", [](double time) { return formatted("{:.3f}", time); }),
                     members(stats.counts, ", ", [](std::uint64_t count) { return count; }));
}

}  // namespace tondo
