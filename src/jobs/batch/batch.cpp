#include "tondo/batch.hpp"

#include <list>
#include <set>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "jobs/batch/collisions.hpp"
#include "jobs/batch/find_models.hpp"
#include "jobs/batch/ledger.hpp"
#include "jobs/json_text.hpp"
#include "jobs/paths.hpp"
#include "tondo/settings.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

std::string record_of(const Isolated::Outcome& outcome, const BatchModel& model, const BatchPlan& plan,
                      double seconds) {
    if (outcome.ending == Isolated::Ending::finished) return outcome.text;
    return failure_record(model, plan, outcome.ending == Isolated::Ending::crashed ? "crashed" : "timeout",
                          model.file.string() + ": " + outcome.text, seconds);
}

/// A model that is being rendered in a child process.
class ModelProcess {
public:
    /// `model` and `plan` must outlive it.
    ModelProcess(const BatchModel& model, const BatchPlan& plan, int workers, int threads)
        : model_(model),
          plan_(plan),
          process_([&] { return render_and_record(model, plan, threads); }, model_limits(plan.options(), workers)) {}

    const Isolated& process() const { return process_; }

    /// Its record, once it has ended.
    std::optional<std::string> poll() {
        const std::optional<Isolated::Outcome> outcome = process_.poll();
        if (!outcome) return std::nullopt;
        return record_of(*outcome, model_, plan_, process_.seconds());
    }

private:
    const BatchModel& model_;
    const BatchPlan& plan_;
    Isolated process_;
};

}  // namespace

std::string to_string(const BatchSummary& summary) {
    return formatted("{} rendered, {} up to date, {} failed; the records are in {}", summary.rendered,
                     summary.up_to_date, summary.failed, summary.records.string());
}

struct Batch::State {
    BatchPlan plan;
    std::function<void(const std::string&)> report;
    Ledger ledger{plan.records()};
    std::vector<BatchModel> pending;
    BatchSummary summary{.records = plan.records()};

    State(std::span<const Setting> settings, std::function<void(const std::string&)> new_report)
        : plan(settings), report(std::move(new_report)) {}

    fs::path recorded(const std::string& path) const { return full_path(plan.records().parent_path() / path); }

    /// The output folder holds no models, and meshes that were saved are none.
    std::vector<BatchModel> models_among(std::span<const fs::path> inputs) const {
        const fs::path folder = full_path(plan.output_folder());
        std::optional<std::set<fs::path>> meshes;
        return find_models(inputs, [&](const fs::path& path) {
            if (extension_of(path) != "ply") return path == folder;
            if (!meshes) meshes = recorded_outputs(plan.records(), true);
            return path == folder || meshes->contains(path);
        });
    }

    void refuse_collisions(std::span<const BatchModel> models) {
        const auto refusals = find_collisions(plan, models, pending);
        for (const auto& [name, message] : refusals) count_failure(message);
        std::erase_if(pending, [&](const BatchModel& model) { return refusals.contains(model.name); });
    }

    void sort_out(BatchModel model) {
        const auto found = ledger.records().find(json_string(model.name));
        if (found == ledger.records().end() || plan.options().redo) return pending.push_back(std::move(model));
        const Record& earlier = found->second;
        if (earlier.is_current(model, plan)) {
            ++summary.up_to_date;
            return;
        }
        const fs::path owner = recorded(earlier.input);
        std::error_code missing;
        if (earlier.error || !fs::exists(owner, missing) || fs::equivalent(owner, model.file, missing) || missing)
            return pending.push_back(std::move(model));
        count_failure(formatted(
            "{}: the outputs called '{}' are those of {}; name both in one run, or give --redo to replace them",
            model.file.string(), model.name, owner.string()));
    }

    void count_failure(const std::string& message) {
        ++summary.failed;
        if (report) report(message);
    }
};

Batch::Batch(std::span<const fs::path> inputs, std::vector<Setting> settings,
             std::function<void(const std::string&)> report)
    : state_(std::make_unique<State>(settings, std::move(report))) {
    const std::vector models = state_->models_among(inputs);
    for (const BatchModel& model : models) {
        if (state_->plan.is_in_shard(model)) state_->sort_out(model);
    }
    state_->refuse_collisions(models);
    // An output folder that cannot be written shows now, and a second run into it is refused.
    state_->ledger.open();
}

Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;
Batch::~Batch() = default;

const std::vector<BatchModel>& Batch::pending() const { return state_->pending; }

void Batch::run(const ProgressMonitor& monitor) {
    const Options& options = state_->plan.options();
    const int processors = thread_count();
    const auto wanted = static_cast<std::size_t>(options.workers.value_or(processors / std::max(options.threads, 1)));
    const int workers = std::max(1, static_cast<int>(std::min(wanted, pending().size())));
    const int threads = options.threads > 0 ? options.threads : std::max(1, processors / workers);
    std::list<ModelProcess> running;
    for (std::size_t started = 0; started < pending().size() || !running.empty();) {
        while (started < pending().size() && std::ssize(running) < workers)
            running.emplace_back(pending()[started++], state_->plan, workers, threads);
        std::vector<const Isolated*> processes;
        for (const ModelProcess& model : running) processes.push_back(&model.process());
        Isolated::wait_for_any(processes);
        running.remove_if([&](ModelProcess& process) {
            const std::optional<std::string> line = process.poll();
            if (line) record(*line);
            return line.has_value();
        });
        if (monitor && !monitor(static_cast<double>(started - running.size()) / static_cast<double>(pending().size())))
            return;
    }
}

void Batch::record(const std::string& line) {
    const Record record(line);
    state_->ledger.add(record);
    if (!record.error) {
        ++state_->summary.rendered;
        return;
    }
    const bool names_file = record.error->find(fs::path(record.input).filename().string()) != std::string::npos;
    state_->count_failure(names_file ? *record.error : state_->recorded(record.input).string() + ": " + *record.error);
}

void Batch::record_lost(const BatchModel& model, const std::string& cause) {
    record(failure_record(model, state_->plan, "crashed", cause, 0));
}

BatchSummary Batch::finish() {
    state_->ledger.close();
    return state_->summary;
}

std::string render_model(const BatchModel& model, std::span<const Setting> settings, const fs::path& folder,
                         const ProgressMonitor& monitor) {
    // The working folder belongs to a whole process, so only a child can make the plan.
    const auto in_folder = [&](const std::function<std::string(const BatchPlan&)>& work) {
        return [&, work] {
            try {
                fs::current_path(folder);
                return work(BatchPlan(settings));
            } catch (const std::exception& error) {
                return std::string("!") + error.what();
            }
        };
    };
    const Options run = options_named(settings, {"model_timeout", "model_memory", "workers", "threads"});
    const ProcessLimits limits = model_limits(run, run.workers.value_or(1));
    Isolated child(in_folder([&](const BatchPlan& plan) { return render_and_record(model, plan, run.threads); }),
                   limits);
    std::optional<Isolated::Outcome> outcome;
    while (!(outcome = child.poll())) {
        if (monitor && !monitor(0)) return {};
        Isolated::wait_for_any(std::array{&std::as_const(child)});
    }
    if (outcome->ending != Isolated::Ending::finished) {
        const auto record = [&](const BatchPlan& plan) { return record_of(*outcome, model, plan, child.seconds()); };
        outcome = Isolated(in_folder(record), model_limits({}, 1)).wait();
    }
    if (outcome->text.starts_with('{')) return outcome->text;
    fail("{}: {}", model.file.string(), outcome->text.substr(outcome->text.starts_with('!') ? 1 : 0));
}

}  // namespace tondo
