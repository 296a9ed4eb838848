#pragma once

// What `tondo batch` does: many models, each rendered on its own in a process of its own. See docs/data-sets.md.

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tondo/options.hpp"
#include "tondo/progress.hpp"

namespace tondo {

struct BatchModel {
    std::filesystem::path file;
    std::string name;  ///< What {model} stands for.
};

struct BatchSummary {
    std::size_t rendered = 0;
    std::size_t up_to_date = 0;
    std::size_t failed = 0;
    std::filesystem::path records;
};

/// One line, for a person.
TONDO_API std::string to_string(const BatchSummary& summary);

class TONDO_API Batch {
public:
    /// Finds the models, and those of them that the records do not show to be up to date. Inputs are models, folders,
    /// patterns, and lists that end in .txt, .list or .lst; "-" is a list on standard input. `report` is told of each
    /// model that fails.
    Batch(std::span<const std::filesystem::path> inputs, std::vector<Setting> settings,
          std::function<void(const std::string&)> report = {});
    Batch(Batch&&) noexcept;
    Batch& operator=(Batch&&) noexcept;
    ~Batch();

    const std::vector<BatchModel>& pending() const;

    /// Renders the pending models on this machine. If `monitor` ends that, the models under way are left unrecorded.
    void run(const ProgressMonitor& monitor = {});

    /// In place of `run`, for a model that was handed out: takes what `render_model` gave, or why it gave nothing.
    void record(const std::string& line);
    void record_lost(const BatchModel& model, const std::string& cause);

    /// Leaves one record for each model.
    BatchSummary finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Renders one model of a batch in a child process, whose working folder is `folder`, and gives its record. It is
/// empty if `monitor` ended the work.
TONDO_API std::string render_model(const BatchModel& model, std::span<const Setting> settings,
                                   const std::filesystem::path& folder, const ProgressMonitor& monitor = {});

}  // namespace tondo
