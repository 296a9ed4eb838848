#pragma once

#include <string>
#include <string_view>

#include "tondo/api.hpp"

namespace tondo {

/// Text from a file, fit to print: valid UTF-8, with a question mark for each character that could steer a terminal.
TONDO_API std::string inert(std::string_view text);

}  // namespace tondo
