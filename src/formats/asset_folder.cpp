#include "formats/asset_folder.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/loose_paths.hpp"
#include "base/unicode.hpp"
#include "formats/text.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

/// Empty if there is no such file.
fs::path resolve_links(const fs::path& path) {
    std::error_code missing;
    return fs::canonical(path, missing);
}

class DiskFolder : public AssetFolder {
public:
    DiskFolder(const fs::path& model, const ReadOptions& options, MemoryBudget& budget) : budget_(budget) {
        if (!options.reads_assets) {
            where_ = "may be read, with --asset-root none";
            return;
        }
        std::error_code problem;
        const fs::path folder = resolve_links(fs::absolute(model, problem).parent_path());
        // Standard input has no folder, by whatever name it goes.
        const bool is_descriptor = model == "-" || folder == "/dev" || folder == resolve_links("/dev/fd");
        if (!is_descriptor && fs::is_regular_file(model, problem)) {
            // The link to `textures` is not resolved, lest it lead anywhere. Stores such as git-annex link each of a
            // model's files into one other folder, so the folder of the model's real file counts as its own too.
            starts_ = {folder};
            roots_ = {folder, finder_.entry_like(folder.parent_path(), "textures"), resolve_links(model).parent_path()};
        } else {
            where_ = "may be read for a model from a pipe, outside --asset-root";
        }
        if (!options.asset_root.empty()) {
            roots_.push_back(starts_.emplace_back(resolve_links(options.asset_root)));
            where_ = "in the model's folder, a textures folder beside that, or --asset-root";
        }
        std::erase(starts_, fs::path());
        std::erase(roots_, fs::path());
    }

private:
    std::optional<fs::path> locate(const fs::path& place) const override {
        for (const fs::path& start : starts_) {
            fs::path file = resolve_links(finder_.file_like((start / place).lexically_normal()).value_or(""));
            const auto holds = [&](const fs::path& root) {
                return std::ranges::mismatch(root, file).in1 == root.end();
            };
            if (std::ranges::any_of(roots_, holds)) return file;
        }
        return std::nullopt;
    }

    SharedBytes load(const fs::path& file) const override {
        SharedBytes content = read_file(file);
        budget_.add_input(content.bytes.size());
        return content;
    }

    std::string_view where() const override { return where_; }

    MemoryBudget& budget_;
    std::vector<fs::path> starts_, roots_;
    // One message for every cause, so that it does not tell a stranger which files exist elsewhere.
    std::string_view where_ = "in the model's folder, or in a textures folder beside that";
    LooseFinder finder_;
};

class ArchiveFolder : public AssetFolder {
public:
    ArchiveFolder(std::shared_ptr<const ZipArchive> archive, const fs::path& folder, const MemoryBudget& budget)
        : archive_(std::move(archive)), folder_("/" / folder), budget_(budget) {
        for (std::size_t index = 0; index < archive_->names().size(); ++index) {
            const fs::path path = ("/" / fs::path(archive_->names()[index])).lexically_normal();
            if (!path.has_filename()) continue;
            entries_.try_emplace(path, index);
            by_folded_name_.try_emplace(folded(path.native()), path);
            by_folded_name_.try_emplace(folded(path.filename().native()), path);
        }
    }

private:
    std::optional<fs::path> locate(const fs::path& place) const override {
        fs::path path = (folder_ / place).lexically_normal();
        return entries_.contains(path) ? path : locate_anywhere(path);
    }

    /// By a path from the archive's root, or a bare name.
    std::optional<fs::path> locate_anywhere(const fs::path& name) const override {
        const auto found = by_folded_name_.find(folded(name.native()));
        return found != by_folded_name_.end() ? std::optional(found->second) : std::nullopt;
    }

    SharedBytes load(const fs::path& file) const override { return archive_->read(entries_.at(file), budget_); }
    std::string_view where() const override { return "in the archive"; }

    std::shared_ptr<const ZipArchive> archive_;
    fs::path folder_;
    const MemoryBudget& budget_;
    std::map<fs::path, std::size_t> entries_;
    std::map<std::string, fs::path> by_folded_name_;
};

std::vector<fs::path> places_for(const fs::path& path) {
    const fs::path file = path.filename();
    const fs::path last_folder = path.parent_path().filename();
    return {path, last_folder / file, file, "textures" / file, "../textures" / file};
}

}  // namespace

std::unique_ptr<AssetFolder> AssetFolder::on_disk(const fs::path& model, const ReadOptions& options,
                                                  MemoryBudget& budget) {
    return std::make_unique<DiskFolder>(model, options, budget);
}

std::unique_ptr<AssetFolder> AssetFolder::in_archive(std::shared_ptr<const ZipArchive> archive, const fs::path& folder,
                                                     const MemoryBudget& budget) {
    return std::make_unique<ArchiveFolder>(std::move(archive), folder, budget);
}

std::optional<fs::path> AssetFolder::find(std::string_view name) const {
    constexpr std::size_t longest_path = 4096;
    if (name.size() > longest_path || name.find('\0') != std::string_view::npos) return std::nullopt;
    const fs::path path = portable_path(name);
    for (const fs::path& place : places_for(path)) {
        if (std::optional<fs::path> file = locate(place)) return file;
    }
    return locate_anywhere(path.filename());
}

SharedBytes AssetFolder::read(std::string_view name) {
    const std::optional<fs::path> path = find(name);
    std::unique_lock lock(files_lock_);
    if (!path) {
        missing_.emplace(name);
        fail("no file {} {}", excerpt(name), where());
    }
    if (const auto known = files_.find(*path); known != files_.end()) return known->second;
    lock.unlock();
    SharedBytes file = load(*path);
    lock.lock();
    return files_.try_emplace(*path, std::move(file)).first->second;
}

std::vector<fs::path> AssetFolder::files_read() const {
    const std::scoped_lock lock(files_lock_);
    std::vector<fs::path> paths;
    for (const auto& [path, file] : files_) paths.push_back(path);
    return paths;
}

std::set<std::string> AssetFolder::missing() const {
    const std::scoped_lock lock(files_lock_);
    return missing_;
}

}  // namespace tondo
