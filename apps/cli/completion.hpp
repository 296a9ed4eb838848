#pragma once

// Shell completion. Each shell's script only asks `tondo __complete WORD...`, so none has a list to keep up.

#include <span>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace tondo::cli {

/// For bash, zsh or fish.
std::string completion_script(const std::string& shell);

/// What the last of `words`, which follow the program's name, may become. None means a file's name.
std::vector<std::string> completions(const CLI::App& app, std::span<const std::string> words);

}  // namespace tondo::cli
