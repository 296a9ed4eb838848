#include "jobs/batch/ledger.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <unistd.h>

#include <system_error>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "jobs/paths.hpp"
#include "render/words.hpp"

namespace tondo {

Ledger::Ledger(std::filesystem::path path) : path_(std::move(path)) {
    if (!std::filesystem::exists(path_)) return;
    open();
    read();
}

void Ledger::open() {
    if (file_.is_open()) return;
    std::error_code reported_by_open;
    std::filesystem::create_directories(full_path(path_).parent_path(), reported_by_open);
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!file_.is_open()) fail("{}: cannot write: {}", path_.string(), std::generic_category().message(errno));
    // Some network file systems have no locks, and must do without.
    if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("{}: another batch is writing to it; give each a --shard or --records of its own", path_.string());
}

void Ledger::read() {
    const SharedBytes file = read_file(path_);
    std::string_view rest = as_text(file.bytes);
    for (int number = 1; !rest.empty(); ++number) {
        const std::size_t end = std::min(rest.find('\n'), rest.size());
        const std::string_view line = rest.substr(0, rest.substr(0, end).find_last_not_of(" \t\r") + 1);
        const bool is_ended = end < rest.size();
        try {
            if (!line.empty()) {
                const Record record{std::string(line)};
                records_.insert_or_assign(record.model, record);
            }
            if (!is_ended && ::write(file_.number(), "\n", 1) != 1) fail("cannot write");
        } catch (const Error& error) {
            // A run that was killed may have left the beginning of a record.
            constexpr std::string_view opening = R"({"version": 1, "model")";
            const bool is_torn = !is_ended && opening.starts_with(line.substr(0, opening.size()));
            if (!is_torn || ftruncate(file_.number(), static_cast<off_t>(file.bytes.size() - rest.size())) != 0)
                fail("{}: line {} is no record of a batch: {}", path_.string(), number, error.what());
        }
        rest.remove_prefix(std::min(end + 1, rest.size()));
    }
}

void Ledger::add(Record record) {
    const std::string line = record.line + '\n';
    if (std::cmp_not_equal(::write(file_.number(), line.data(), line.size()), line.size()))
        fail("{}: cannot write a whole record; is the disk full?", path_.string());
    has_grown_ = true;
    const std::string model = record.model;
    records_.insert_or_assign(model, std::move(record));
}

void Ledger::close() {
    if (std::exchange(has_grown_, false)) {
        std::string text;
        for (const auto& [model, record] : records_) text += record.line + '\n';
        write_text(path_, text);
    }
    file_.close();
}

std::set<std::filesystem::path> recorded_outputs(const std::filesystem::path& path, bool only_meshes) {
    std::set<std::filesystem::path> outputs;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(full_path(path.parent_path()), unreadable)) {
        const std::filesystem::path name = entry.path().filename();
        if (name != path.filename() && fnmatch("records*.jsonl", name.c_str(), 0) != 0) continue;
        const SharedBytes file = read_file(entry.path());
        for (const std::string_view line : split(as_text(file.bytes), "\n")) {
            if (only_meshes && line.find("save_mesh") == std::string_view::npos) continue;
            try {
                outputs.merge(Record(std::string(line)).intact_outputs(path.parent_path(), only_meshes ? ".ply" : ""));
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): another shard may be in the middle of a line
            }
        }
    }
    return outputs;
}

}  // namespace tondo
