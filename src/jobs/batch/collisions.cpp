#include "jobs/batch/collisions.hpp"

#include <charconv>
#include <ranges>

#include "base/fail.hpp"
#include "base/unicode.hpp"
#include "jobs/batch/ledger.hpp"
#include "jobs/outputs.hpp"
#include "jobs/paths.hpp"
#include "render/frame_passes.hpp"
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

/// The files that are there already, and that a model's outputs may replace.
class Occupants {
public:
    explicit Occupants(const Neighbours& neighbours) : neighbours_(neighbours) {}

    /// Pictures are sought only among the models. How many there are shows only on loading, so any number counts.
    std::vector<fs::path> of(const BatchModel& model, const Options& options) {
        const Outputs outputs(options, model.name);
        std::vector<fs::path> files{outputs.names_path(), outputs.transforms_path(), outputs.mesh_path()};
        std::error_code missing;
        std::erase_if(files, [&](const fs::path& file) { return !fs::exists(file, missing); });
        for (const PassChoice& pass : chosen_passes(options)) {
            const fs::path first = outputs.path_of(0, 0, pass);
            if (neighbours_.of(first) == nullptr) continue;
            const std::string zeros = first.filename();
            const std::string ones = outputs.path_of(111'111'111, 111'111'111, pass).filename();
            const std::string start(zeros.begin(), std::ranges::mismatch(zeros, ones).in1);
            std::string own = fs::path(model.name).filename();
            if (zeros.find(own) == std::string::npos || ones.find(own) == std::string::npos) own.clear();
            const std::set<std::string>& names = names_in(first.parent_path());
            for (auto name = names.lower_bound(start); name != names.end() && name->starts_with(start); ++name) {
                if (name->find(own) == std::string::npos) continue;
                const std::vector numbers = numbers_in(std::string_view(*name).substr(start.size()));
                for (const std::size_t frame : numbers) {
                    for (const std::size_t view : numbers) {
                        if (fs::path file = outputs.path_of(frame, view, pass); file.filename() == *name)
                            files.push_back(std::move(file));
                    }
                }
            }
        }
        return files;
    }

private:
    /// And 0.
    static std::vector<std::size_t> numbers_in(std::string_view text) {
        std::vector<std::size_t> numbers{0};
        for (const char* at = text.begin(); at != text.end();) {
            std::size_t number = 0;
            const auto [end, problem] = std::from_chars(at, text.end(), number);
            if (problem == std::errc()) numbers.push_back(number);
            at = std::max(end, at + 1);
        }
        return numbers;
    }

    const std::set<std::string>& names_in(const fs::path& folder) {
        const auto [names, is_new] = listings_.try_emplace(folder);
        std::error_code unreadable;
        if (is_new) {
            for (const auto& entry : fs::directory_iterator(full_path(folder), unreadable))
                names->second.insert(entry.path().filename());
        }
        return names->second;
    }

    const Neighbours& neighbours_;
    std::map<fs::path, std::set<std::string>> listings_;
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
                                                   std::span<const BatchModel> pending) {
    const Neighbours neighbours(models);
    Occupants occupants(neighbours);
    std::optional<std::set<fs::path>> known;
    std::map<fs::path, const BatchModel*> writers;  // by real path
    std::set<const std::vector<const BatchModel*>*> folders;
    std::error_code missing;
    for (const BatchModel& model : pending) {
        for (const fs::path& path : occupants.of(model, plan.options())) {
            if (neighbours.of(path) == nullptr) continue;
            if (!known) known = recorded_outputs(plan.records(), false);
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
            refusals[writer->second->name] = formatted("{}: its output may overwrite {}, an input of the model '{}'",
                                                       writer->second->file.string(), file.string(), reader->name);
        }
    }
    return refusals;
}

}  // namespace tondo
