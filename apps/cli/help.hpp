#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tondo::cli {

/// The options of one group, and examples of their use. Throws `UsageError` if there is no such topic.
std::string help_on(std::string_view topic);

/// The groups of options, as `help_on` takes them.
std::vector<std::string> help_topics();

}  // namespace tondo::cli
