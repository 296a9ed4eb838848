#include "jobs/batch/collisions.hpp"

#include <ranges>

#include "base/fail.hpp"
#include "base/unicode.hpp"
#include "jobs/outputs.hpp"
#include "jobs/paths.hpp"
#include "tondo/load.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

/// With its links resolved, but not that of a file in it.
fs::path real_folder_of(const fs::path& file) {
    std::error_code unreadable;
    return fs::weakly_canonical(full_path(file).parent_path(), unreadable);
}

/// The models, by the folders in which they are likely to have files.
class Neighbours {
public:
    explicit Neighbours(std::span<const BatchModel> models) {
        for (const BatchModel& model : models) {
            const fs::path folder = real_folder_of(model.file);
            for (const fs::path& place : {folder, folder / "textures", folder.parent_path() / "textures"})
                by_folder_[lower_case(place.native())].push_back(&model);
        }
    }

    /// Null if there are none.
    const std::vector<const BatchModel*>* of(const fs::path& file) const {
        const auto found = by_folder_.find(lower_case(real_folder_of(file).native()));
        return found != by_folder_.end() ? &found->second : nullptr;
    }

private:
    std::map<std::string, std::vector<const BatchModel*>> by_folder_;
};

/// Of a model that cannot be loaded, only its own file is known.
std::vector<fs::path> files_read_by(const BatchModel& model, const BatchPlan& plan) {
    const auto list = [&] {
        std::string names;
        try {
            const LoadedScene loaded = Loader({model.file}, plan.settings_for(model, 1)).load();
            for (const fs::path& file : loaded.files) names += file.native() + '\0';
        } catch (const std::exception&) {
            names = model.file.native();
        }
        return names;
    };
    const Isolated::Outcome outcome = Isolated(list, model_limits(plan.options(), 1)).wait();
    std::vector<fs::path> files{model.file};
    if (outcome.ending != Isolated::Ending::finished) return files;
    for (const auto name : std::views::split(outcome.text, '\0')) files.emplace_back(name.begin(), name.end());
    return files;
}

}  // namespace

std::map<std::string, std::string> find_collisions(const BatchPlan& plan, std::span<const BatchModel> models,
                                                   std::span<const BatchModel> pending,
                                                   const std::function<std::set<fs::path>()>& known_outputs) {
    const Neighbours neighbours(models);
    const Options& options = plan.options();
    std::optional<std::set<fs::path>> known;
    std::map<fs::path, const BatchModel*> writers;  // by real path
    std::set<const std::vector<const BatchModel*>*> folders;
    std::error_code missing;
    for (const BatchModel& model : pending) {
        const Outputs outputs(options, model.name);
        const auto is_among_models = [&](const fs::path& path) { return neighbours.of(path) != nullptr; };
        if (std::ranges::none_of(outputs.all_paths(1, 1), is_among_models)) continue;
        for (const fs::path& path : outputs.all_paths(options.frames.value_or(1), planned_views(options))) {
            if (!fs::exists(path, missing) || !is_among_models(path)) continue;
            if (!known) known = known_outputs();
            if (known->contains(full_path(path))) continue;
            writers[fs::canonical(path, missing)] = &model;
            folders.insert(neighbours.of(path));
        }
    }

    std::set<const BatchModel*> readers;
    for (const auto* const folder : folders) readers.insert(folder->begin(), folder->end());
    std::map<std::string, std::string> refusals;
    for (const BatchModel* const reader : readers) {
        for (const fs::path& file : files_read_by(*reader, plan)) {
            const auto writer = writers.find(fs::canonical(file, missing));
            if (writer == writers.end() || writer->second->name == reader->name) continue;
            refusals[writer->second->name] = formatted("{}: its output would overwrite {}, an input of the model '{}'",
                                                       writer->second->file.string(), file.string(), reader->name);
        }
    }
    return refusals;
}

}  // namespace tondo
