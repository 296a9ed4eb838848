#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "tondo/bake.hpp"
#include "tondo/options.hpp"
#include "tondo/probe.hpp"

namespace tondo::cli {

struct RenderCommand {
    std::vector<std::filesystem::path> inputs;
    std::vector<Setting> settings;
};

struct BatchCommand : RenderCommand {};
struct ViewCommand : RenderCommand {};

struct ProbeCommand : RenderCommand {
    ProbeQuestions questions;
};

struct InfoCommand : RenderCommand {
    bool wants_json = false;
};

struct DiffCommand {
    std::filesystem::path first, second;
    std::filesystem::path heat_map;  ///< Empty for none.
    std::optional<double> scale;
    double threshold = 0;
};

struct BakeCommand {
    std::filesystem::path coarse, fine, output;
    std::string size = "1024x1024";
    BakeOptions options;
};

using Command =
    std::variant<RenderCommand, BatchCommand, ViewCommand, ProbeCommand, InfoCommand, DiffCommand, BakeCommand>;

/// Empty if the arguments ask only for help, completions or the version, which it prints. Throws `UsageError`.
std::optional<Command> parse_command_line(int count, const char* const* arguments);

}  // namespace tondo::cli
