#pragma once

// What a batch's settings come to. It is the same wherever it is worked out.

#include "base/isolation.hpp"
#include "tondo/batch.hpp"

namespace tondo {

class BatchPlan {
public:
    /// Throws `UsageError` for whatever would fail for every model.
    explicit BatchPlan(std::span<const Setting> settings);

    const Options& options() const { return options_; }
    bool is_in_shard(const BatchModel& model) const;
    /// The deepest folder that holds every picture.
    const std::filesystem::path& output_folder() const { return output_folder_; }
    const std::filesystem::path& records() const { return records_; }

    /// Those that bear on the outputs and differ from their defaults: each name, and its value.
    std::vector<std::pair<std::string, std::string>> recipe() const;
    /// For a `RenderJob`.
    std::vector<Setting> settings_for(const BatchModel& model, int threads) const;

private:
    void choose_transforms();

    std::vector<Setting> settings_;
    Options options_;
    int shard_ = 0;
    int shard_count_ = 1;
    std::filesystem::path output_folder_;
    std::filesystem::path records_;
};

/// For one of so many workers on a machine.
ProcessLimits model_limits(const Options& options, int workers);

}  // namespace tondo
