#include "jobs/batch/find_models.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/fail.hpp"
#include "jobs/batch/model_list.hpp"
#include "jobs/paths.hpp"
#include "render/models.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

bool is_pattern(const fs::path& path) { return path.native().find_first_of("*?[") != std::string::npos; }

/// A model whose name is the end of its path.
struct Candidate {
    fs::path file;
    fs::path root;  ///< Where the name starts.
    bool keeps_extension = false;

    std::string name() const {
        fs::path below = full_path(file).lexically_relative(root);
        const bool stem_is_dots = below.stem().native().find_first_not_of('.') == std::string::npos;
        return (keeps_extension || stem_is_dots ? below : below.replace_extension()).string();
    }
};

class ModelFinder {
public:
    explicit ModelFinder(const std::function<bool(const fs::path&)>& is_output) : is_output_(is_output) {}

    /// Whether the input names anything.
    bool add(const fs::path& input) {
        std::error_code unreadable;
        if (fs::is_directory(input, unreadable)) return match(input, input, std::vector<fs::path>{"**", "*"});
        if (fs::exists(input, unreadable) || !is_pattern(input)) {
            add_file(input);
            return fs::exists(input, unreadable);
        }
        const std::vector<fs::path> parts(input.begin(), input.end());
        const auto wild = std::ranges::find_if(parts, is_pattern);
        fs::path root;
        std::for_each(parts.begin(), wild, [&](const fs::path& part) { root /= part; });
        return match(root, root, {wild, parts.end()});
    }

    void add_file(const fs::path& file) { keep(file, file.parent_path()); }
    std::vector<Candidate>& found() { return found_; }

private:
    void keep(const fs::path& file, const fs::path& root) {
        if (seen_.insert(full_path(file)).second) found_.push_back({file, full_path(root)});
    }

    /// `**` stands for any number of folders. A folder that matches the whole pattern is searched.
    bool match(const fs::path& root, const fs::path& place, std::span<const fs::path> pattern) {
        std::error_code unreadable;
        const bool is_folder = fs::is_directory(full_path(place), unreadable);
        if (pattern.empty() || pattern[0].empty()) {
            if (is_folder) return match(root, place, std::vector<fs::path>{"**", "*"});
            if (!format_of({place}) || is_output_(full_path(place))) return false;
            keep(place, root);
            return true;
        }
        // A link back to a folder above would never end.
        const fs::path real = fs::canonical(full_path(place), unreadable);
        if (!is_folder || std::ranges::count(open_folders_, real) > 0) return false;

        const bool is_deep = pattern[0] == "**";
        const bool takes_all = is_deep && (pattern.size() == 1 || (pattern.size() == 2 && pattern[1] == "*"));
        bool has_match = is_deep && !takes_all && match(root, place, pattern.subspan(1));
        open_folders_.push_back(real);
        for (const fs::directory_entry& entry :
             fs::directory_iterator(real, fs::directory_options::skip_permission_denied)) {
            const fs::path name = entry.path().filename();
            if (fnmatch(pattern[0].c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
            if (place != root && is_output_(full_path(place))) break;
            has_match |= match(root, place / name, takes_all ? pattern.first(0) : pattern.subspan(is_deep ? 0 : 1));
        }
        open_folders_.pop_back();
        return has_match;
    }

    const std::function<bool(const fs::path&)>& is_output_;
    std::vector<Candidate> found_;
    std::set<fs::path> seen_;
    std::vector<fs::path> open_folders_;
};

/// Namesakes in one folder keep their extensions, and others take in the folders above, until all differ.
std::vector<BatchModel> name_apart(std::vector<Candidate>& candidates) {
    while (true) {
        std::map<std::string, std::vector<Candidate*>> by_name;
        for (Candidate& candidate : candidates) by_name[candidate.name()].push_back(&candidate);
        if (by_name.size() == candidates.size()) {
            std::vector<BatchModel> models;
            models.reserve(by_name.size());
            for (const auto& [name, owners] : by_name) models.push_back({owners[0]->file, name});
            return models;
        }
        for (const auto& [name, owners] : by_name) {
            if (owners.size() == 1) continue;
            const auto shares_root = [&](const Candidate* owner) { return owner->root == owners[0]->root; };
            const bool are_neighbours = std::ranges::all_of(owners, shares_root);
            for (Candidate* const owner : owners) {
                owner->keeps_extension |= are_neighbours;
                if (!are_neighbours) owner->root = owner->root.parent_path();
            }
        }
    }
}

}  // namespace

std::vector<BatchModel> find_models(std::span<const fs::path> inputs,
                                    const std::function<bool(const fs::path&)>& is_output) {
    if (inputs.empty()) throw UsageError("no input: name a folder, a pattern, a list or some models");
    ModelFinder finder(is_output);
    for (const fs::path& input : inputs) {
        if (!is_model_list(input)) {
            // A model that is missing fails in its turn, as a bad one does.
            if (!finder.add(input) && (is_pattern(input) || !format_of({input})))
                fail("{}: no model is there", input.string());
            continue;
        }
        for (const fs::path& entry : read_model_list(input)) {
            if (!finder.add(entry)) finder.add_file(entry);
        }
    }
    if (finder.found().empty()) fail("{}: it names no model", inputs[0].string());
    return name_apart(finder.found());
}

}  // namespace tondo
