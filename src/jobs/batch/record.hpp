#pragma once

// One line of a batch's records: how a model went, and what it was made from. docs/data-sets.md describes it.

#include <set>

#include "jobs/batch/plan.hpp"

namespace tondo {

inline constexpr int record_version = 1;

/// Renders the model in this process, and gives its record whether that went well or not.
std::string render_and_record(const BatchModel& model, const BatchPlan& plan, int threads);

/// `status` is failed, crashed or timeout.
std::string failure_record(const BatchModel& model, const BatchPlan& plan, std::string_view status,
                           std::string_view cause, double seconds);

struct Record {
    /// Throws `Error` if the line is no record, or one of a later version.
    explicit Record(std::string text);

    /// Whether it was made with the plan's options, from files that are still the same, and its outputs are there.
    bool is_current(const BatchModel& current, const BatchPlan& plan) const;
    /// The full paths of those with that ending that are still as it made them. `folder` is that of the records.
    std::set<std::filesystem::path> intact_outputs(const std::filesystem::path& folder, std::string_view ending) const;

    std::string line;
    std::string model;  ///< As `json_string` gives it.
    std::string input;
    std::optional<std::string> error;
};

}  // namespace tondo
