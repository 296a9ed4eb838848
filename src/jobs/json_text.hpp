#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tondo/transform.hpp"

namespace tondo {

/// A JSON string, with its quotes. Text that is not UTF-8 is taken to be Latin-1.
std::string json_string(std::string_view text);

/// The shortest text that reads back as the same number; null if it is not finite.
std::string json_number(double number);
std::string json_numbers(const std::vector<double>& numbers);
std::string json_rows(const std::vector<std::vector<double>>& rows);
/// Four rows of four.
std::string json_matrix(const Transform& transform);
/// Each item is JSON already.
std::string json_list(const std::vector<std::string>& items);

class JsonObject {
public:
    JsonObject& add_json(std::string_view key, const std::string& json);
    JsonObject& add(std::string_view key, std::string_view text) { return add_json(key, json_string(text)); }
    JsonObject& add(std::string_view key, double number) { return add_json(key, json_number(number)); }
    template <std::integral Whole>
    JsonObject& add(std::string_view key, Whole number) {
        return add_json(key, std::to_string(number));
    }

    /// On one line.
    std::string text() const;
    /// With a line for each member.
    std::string lines() const;

private:
    std::vector<std::string> members_;
};

/// A JSON object from ids to names, one a line.
std::string names_json(const std::map<std::uint32_t, std::string>& names);

}  // namespace tondo
