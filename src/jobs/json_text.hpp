#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace tondo {

/// A JSON string, with its quotes. Text that is not UTF-8 is taken to be Latin-1.
std::string json_string(std::string_view text);

/// A JSON object from ids to names, one a line.
std::string names_json(const std::map<std::uint32_t, std::string>& names);

}  // namespace tondo
