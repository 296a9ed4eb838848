#include "jobs/batch/plan.hpp"

#include "base/fail.hpp"
#include "base/stable_hash.hpp"
#include "jobs/outputs.hpp"
#include "jobs/paths.hpp"
#include "render/mode_check.hpp"
#include "render/option_table.hpp"
#include "tondo/settings.hpp"

namespace tondo {
namespace {

/// The whole run's time limit is not a model's.
bool is_about_the_run(const OptionEntry& option) {
    return option.declaration.group == "Batch" || option.declaration.group == "Workers" || option.name == "threads" ||
           option.name == "stats" || option.name == "timeout";
}

std::pair<int, int> parse_shard(const std::string& text) {
    std::pair shard(-1, 0);
    const std::vector<std::string_view> parts = split(text, "/");
    const auto is_count = [](std::string_view part) {
        return !part.empty() && part.size() < 10 && part.find_first_not_of("0123456789") == std::string_view::npos;
    };
    if (parts.size() == 2 && std::ranges::all_of(parts, is_count)) {
        parse(parts[0], shard.first);
        parse(parts[1], shard.second);
    }
    if (shard.first < 0 || shard.first >= shard.second)
        fail<UsageError>("--shard: expected I/N with I from 0 to N - 1, such as 0/4, not '{}'", text);
    return shard;
}

void check_names_model(std::string_view flag, const std::string& pattern) {
    if (!pattern.empty() && !OutputTemplate(pattern).has(OutputTemplate::Field::model))
        fail<UsageError>("{} {}: every model would write to it: put {{model}} in its name", flag, pattern);
}

}  // namespace

BatchPlan::BatchPlan(std::span<const Setting> settings) : settings_(settings.begin(), settings.end()) {
    configure(options_, settings);
    if (options_.output.empty())
        throw UsageError("no output: name one with -o, such as -o 'out/{model}/{view:03}.png'");
    if (!options_.model_name.empty()) throw UsageError("--model-name: in a batch, a model's path gives its name");
    choose_transforms();
    check_names_model("--output", options_.output);
    check_names_model("--transforms", options_.transforms);
    check_names_model("--save-mesh", options_.save_mesh);
    check_names_model("--id-names", options_.id_names.string());
    check_mode(options_);
    Outputs(options_, "model").check_paths(options_.frames.value_or(1), planned_views(options_), {});
    for (const std::filesystem::path& file : files_named_by(options_)) {
        if (!std::filesystem::exists(file)) fail("{}: there is no such file", file.string());
    }

    if (!options_.shard.empty()) std::tie(shard_, shard_count_) = parse_shard(options_.shard);
    output_folder_ = OutputTemplate(options_.output).fixed_folder();
    const std::string name =
        options_.shard.empty() ? "records.jsonl" : formatted("records-{}-of-{}.jsonl", shard_, shard_count_);
    records_ = options_.records.empty() ? output_folder_ / name : options_.records;
}

void BatchPlan::choose_transforms() {
    if (options_.transforms == "none") {
        options_.transforms.clear();
        return;
    }
    const std::string& output = options_.output;
    const std::size_t folder_end = output.find('/', output.find("{model}"));
    if (!options_.transforms.empty() || folder_end == std::string::npos) return;
    const OutputTemplate folder(output.substr(0, folder_end));
    using enum OutputTemplate::Field;
    if (folder.has(view) || folder.has(frame) || folder.has(pass)) return;
    options_.transforms = output.substr(0, folder_end) + "/transforms.json";
    settings_.push_back({"transforms", options_.transforms});
}

bool BatchPlan::is_in_shard(const BatchModel& model) const {
    return std::cmp_equal(stable_hash(model.name) % static_cast<std::uint64_t>(shard_count_), shard_);
}

std::vector<std::pair<std::string, std::string>> BatchPlan::recipe() const {
    std::vector<std::pair<std::string, std::string>> recipe;
    Options movable = options_;
    for (std::filesystem::path* const input : paths_in(movable)) *input = path_from(records_.parent_path(), *input);
    for (const auto& [name, value, folder] : settings_of(movable)) {
        const OptionEntry& option = find_option(name);
        if (is_about_the_run(option)) continue;
        const bool is_output = option.declaration.value_name == "PATH" || option.name == "id_names";
        recipe.emplace_back(option.name, is_output ? path_from(records_.parent_path(), value) : value);
    }
    return recipe;
}

std::vector<Setting> BatchPlan::settings_for(const BatchModel& model, int threads) const {
    std::vector<Setting> settings = settings_;
    std::erase_if(settings, [](const Setting& setting) { return is_about_the_run(find_option(setting.name)); });
    settings.push_back({"model_name", model.name});
    settings.push_back({"threads", std::to_string(threads)});
    return settings;
}

ProcessLimits model_limits(const Options& options, int workers) {
    return {options.model_timeout, options.model_memory ? static_cast<std::uint64_t>(*options.model_memory) << 20
                                                        : available_memory() / static_cast<std::uint64_t>(workers)};
}

}  // namespace tondo
