#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "tondo/options.hpp"

namespace tondo::cli {

struct RenderCommand {
    std::vector<std::filesystem::path> inputs;
    std::vector<Setting> settings;
};

/// Empty if the arguments ask only for help or the version, which it prints. Throws `UsageError`.
std::optional<RenderCommand> parse_command_line(int count, const char* const* arguments);

}  // namespace tondo::cli
