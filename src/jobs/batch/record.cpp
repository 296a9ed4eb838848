#include "jobs/batch/record.hpp"

#include <libdeflate.h>
#include <sys/stat.h>

#include <chrono>

#include "base/files.hpp"
#include "base/unicode.hpp"
#include "formats/asset_folder.hpp"
#include "formats/json.hpp"
#include "jobs/json_text.hpp"
#include "jobs/paths.hpp"
#include "render/models.hpp"
#include "tondo/render_job.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

struct Stamp {
    std::size_t bytes;
    std::string modified;  ///< Seconds since 1970, as text: a JSON number would lose the nanoseconds.
};

std::optional<Stamp> stamp_of(const fs::path& file) {
    struct stat status{};
    if (::stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return Stamp{static_cast<std::size_t>(status.st_size),
                 formatted("{}.{:09}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec)};
}

std::size_t checksum_of(const fs::path& file) {
    const SharedBytes content = read_file(file);
    return libdeflate_crc32(0, content.bytes.data(), content.bytes.size());
}

std::string files_json(std::span<const fs::path> files, const fs::path& folder) {
    std::vector<std::string> entries;
    for (const fs::path& file : files) {
        const std::optional<Stamp> stamp = stamp_of(file);
        if (!stamp) continue;
        JsonObject entry;
        entry.add("path", path_from(folder, file)).add("bytes", stamp->bytes);
        entry.add("modified", stamp->modified).add("crc32", checksum_of(file));
        entries.push_back(entry.text());
    }
    return json_list(entries);
}

std::string texts_json(std::vector<std::string> texts) {
    for (std::string& text : texts) text = json_string(text);
    return json_list(texts);
}

JsonObject begin_record(const BatchModel& model, const BatchPlan& plan, std::string_view status, double seconds) {
    JsonObject recipe;
    for (const auto& [name, value] : plan.recipe()) recipe.add(name, value);
    JsonObject record;
    record.add("version", record_version).add("model", model.name).add("status", status);
    record.add("input", path_from(plan.records().parent_path(), model.file));
    return record.add("seconds", std::round(seconds * 1000) / 1000).add_json("options", recipe.text());
}

/// JSON holds a name that is not UTF-8 as if it were Latin-1.
fs::path stored_path(const fs::path& folder, std::string_view text) {
    fs::path path = full_path(folder / text);
    if (std::error_code unreadable; fs::exists(path, unreadable)) return path;
    std::string latin;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool is_pair = (text[at] == '\xC2' || text[at] == '\xC3') && at + 1 < text.size();
        latin += is_pair ? static_cast<char>(text[at] << 6 | (text[at + 1] & 0x3F)) : text[at];
        at += is_pair ? 1 : 0;
    }
    return full_path(folder / latin);
}

/// A file that was only touched, or copied with its folder, is the same.
bool is_as_recorded(const Json& entry, const fs::path& folder) {
    const fs::path file = stored_path(folder, entry["path"].text());
    const std::optional<Stamp> stamp = stamp_of(file);
    if (!stamp || stamp->bytes != entry["bytes"].size()) return false;
    return !entry["modified"] || stamp->modified == entry["modified"].text() ||
           checksum_of(file) == entry["crc32"].size();
}

}  // namespace

std::string failure_record(const BatchModel& model, const BatchPlan& plan, std::string_view status,
                           std::string_view cause, double seconds) {
    return begin_record(model, plan, status, seconds).add("error", cause).text();
}

std::string render_and_record(const BatchModel& model, const BatchPlan& plan, int threads) {
    const auto start = std::chrono::steady_clock::now();
    const auto seconds = [&] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    const fs::path folder = plan.records().parent_path();
    try {
        RenderJob job({model.file}, plan.settings_for(model, threads));
        // Now, so that a file that changes during the render counts as changed.
        const std::string inputs = files_json(job.files_read(), folder);
        job.run();
        JsonObject record = begin_record(model, plan, "done", seconds());
        record.add("pictures", job.picture_count()).add_json("world_from_file", json_matrix(job.world_from_file()));
        record.add("depth_scale", job.options().depth_scale).add_json("warnings", texts_json(job.warnings()));
        record.add_json("missing", texts_json(job.missing_files())).add_json("inputs", inputs);
        record.add_json("outputs", files_json(job.files_written(), folder));
        if (plan.options().stats) record.add_json("stats", to_json(job.stats()));
        return record.text();
    } catch (const std::bad_alloc&) {
        return failure_record(model, plan, "failed", "out of memory: see --model-memory", seconds());
    } catch (const std::exception& error) {
        return failure_record(model, plan, "failed", error.what(), seconds());
    }
}

Record::Record(std::string text) : line(std::move(text)) {
    const JsonDocument document(line);
    const Json record = document.root();
    if (const std::size_t version = record["version"].size(); version != record_version)
        fail("it is of version {}, and this tondo reads version {}", version, record_version);
    model = json_string(record["model"].text());
    input = record["input"].text();
    if (record["status"].text() != "done") error = record["error"].text_or_empty();
}

bool Record::is_current(const BatchModel& current, const BatchPlan& plan) const {
    const fs::path folder = plan.records().parent_path();
    if (error || stored_path(folder, input) != full_path(current.file)) return false;
    const JsonDocument document(line);
    const Json record = document.root();
    JsonObject recorded;
    JsonObject wanted;
    for (const auto& [name, value] : record["options"].members()) recorded.add(name, value.text());
    for (const auto& [name, value] : plan.recipe()) wanted.add(name, value);

    const auto is_unchanged = [&](const Json& entry) { return is_as_recorded(entry, folder); };
    const auto has_appeared = [&](const Json& name) {
        MemoryBudget budget(std::nullopt);
        return AssetFolder::on_disk(current.file, read_options_of(plan.options()), budget)
            ->find(name.text())
            .has_value();
    };
    return recorded.text() == wanted.text() && std::ranges::all_of(record["outputs"].elements(), is_unchanged) &&
           std::ranges::all_of(record["inputs"].elements(), is_unchanged) &&
           std::ranges::none_of(record["missing"].elements(), has_appeared);
}

std::set<fs::path> Record::intact_outputs(const fs::path& folder, std::string_view ending) const {
    const JsonDocument document(line);
    std::set<fs::path> paths;
    for (const Json& entry : document.root()["outputs"].elements()) {
        const std::string path(entry["path"].text());
        if (lower_case(path).ends_with(ending) && is_as_recorded(entry, folder))
            paths.insert(stored_path(folder, path));
    }
    return paths;
}

}  // namespace tondo
