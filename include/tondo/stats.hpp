#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace tondo {

struct Stats {
    std::map<std::string, double> milliseconds;  ///< Wall time, by stage.
    std::map<std::string, std::uint64_t> counts;
};

}  // namespace tondo
