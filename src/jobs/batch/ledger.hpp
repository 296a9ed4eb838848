#pragma once

#include <map>
#include <set>

#include "base/descriptor.hpp"
#include "jobs/batch/record.hpp"

namespace tondo {

/// A file of records. Each is appended as it comes, so a run that is killed loses none; the last for a model counts.
class Ledger {
public:
    /// Reads it, if it is there. Throws `Error` if it holds anything else, or if another run has it open.
    explicit Ledger(std::filesystem::path path);

    /// By `Record::model`.
    const std::map<std::string, Record>& records() const { return records_; }
    /// Makes the file if it is not there. It comes before `add`.
    void open();
    void add(Record record);
    /// Leaves one line for each model, in the order of their names, and lets go of the file.
    void close();

private:
    void read();

    std::filesystem::path path_;
    std::map<std::string, Record> records_;
    Descriptor file_;
    bool has_grown_ = false;
};

/// The outputs that are unchanged since they were recorded at `path`, or beside it by a shard or the whole batch. With
/// `only_meshes`, those of `--save-mesh`.
std::set<std::filesystem::path> recorded_outputs(const std::filesystem::path& path, bool only_meshes);

}  // namespace tondo
