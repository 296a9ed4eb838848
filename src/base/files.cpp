#include "base/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include "base/fail.hpp"
#include "base/unicode.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on(const fs::path& path, std::string_view action, int code = errno) {
    fail("{}: cannot {}: {}", path.string(), action, std::generic_category().message(code));
}

/// For "-", a copy of the `standard` descriptor.
Descriptor open_path(const fs::path& path, int flags, int standard) {
    return Descriptor(path == "-" ? ::fcntl(standard, F_DUPFD_CLOEXEC, 0) : ::open(path.c_str(), flags | O_CLOEXEC));
}

/// Where `path` leads, whether or not anything is there yet.
fs::path follow_links(const fs::path& path) {
    constexpr int most_links = 40;  // as in Linux
    fs::path target = fs::path(".") / path;
    for (int links = 0; links < most_links; ++links) {
        std::error_code not_a_link;
        const fs::path next = fs::read_symlink(target, not_a_link);
        if (not_a_link) return target;
        target = target.parent_path() / next;
    }
    fail_on(path, "write", ELOOP);
}

}  // namespace

SharedBytes read_file(const fs::path& path) {
    const Descriptor file = open_path(path, O_RDONLY, STDIN_FILENO);
    struct stat status{};
    if (!file.is_open() || ::fstat(file.number(), &status) != 0) fail_on(path, "read");

    // One spare byte lets the read that finds the end do so without growing the buffer.
    Buffer<std::uint8_t> buffer(static_cast<std::size_t>(status.st_size) + 1);
    std::size_t size = 0;
    while (true) {
        if (size == buffer.size()) buffer.resize(std::max<std::size_t>(2 * size, 1 << 16));
        const ssize_t count = ::read(file.number(), buffer.data() + size, buffer.size() - size);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail_on(path, "read");
        size += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
    buffer.resize(size);
    return SharedBytes::adopt(std::move(buffer));
}

SharedBytes map_file(const fs::path& path) {
    constexpr std::uintmax_t large = 16 << 20;
    std::error_code not_regular;
    if (path == "-" || fs::file_size(path, not_regular) < large || not_regular) return read_file(path);
    const Descriptor file = open_path(path, O_RDONLY, STDIN_FILENO);
    struct stat status{};
    if (!file.is_open() || ::fstat(file.number(), &status) != 0) fail_on(path, "read");
    const auto size = static_cast<std::size_t>(status.st_size);
    void* const start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start == MAP_FAILED) return read_file(path);
    return {std::shared_ptr<void>(start, [size](void* mapping) { ::munmap(mapping, size); }),
            {static_cast<const std::uint8_t*>(start), size}};
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    std::error_code missing;
    if (path_ == "-" || fs::is_other(path_, missing)) {
        file_ = open_path(path_, O_WRONLY, STDOUT_FILENO);
    } else {
        open_beside_target();
    }
    if (path_ == "-") path_ = "standard output";
    if (!file_.is_open()) fail_on(path_, "write");
}

OutputFile::~OutputFile() {
    if (!partial_.empty()) ::unlink(partial_.c_str());
}

void OutputFile::choose_partial_name() {
    std::random_device entropy;
    partial_ = target_.parent_path() / formatted(".tondo-{:08x}{:08x}", entropy(), entropy());
}

void OutputFile::open_beside_target() {
    target_ = follow_links(path_);
    std::error_code problem;
    fs::create_directories(target_.parent_path(), problem);
    if (problem) fail_on(path_, "write", problem.value());

    file_ = Descriptor(::open(target_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
    is_unnamed_ = file_.is_open() && ::access(file_.path().c_str(), F_OK) == 0;
    if (!is_unnamed_) {
        choose_partial_name();
        file_ = Descriptor(::open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    }
    struct stat earlier{};
    if (file_.is_open() && ::stat(target_.c_str(), &earlier) == 0) ::fchmod(file_.number(), earlier.st_mode & 0777);
}

void OutputFile::write(std::span<const std::uint8_t> bytes) {
    // Only a hint: ext4 takes a large write a quarter sooner into blocks that it has set aside.
    constexpr std::size_t large = 4 << 20;
    if (!target_.empty() && bytes.size() >= large)
        ::fallocate(file_.number(), FALLOC_FL_KEEP_SIZE, ::lseek(file_.number(), 0, SEEK_CUR), std::ssize(bytes));
    while (!bytes.empty()) {
        const ssize_t written = ::write(file_.number(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail_on(path_, "write");
        bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
}

void OutputFile::commit() {
    const auto link_as = [&](const fs::path& name) {
        return ::linkat(AT_FDCWD, file_.path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    // A link cannot replace an earlier file, as a renaming can.
    if (is_unnamed_ && !link_as(target_)) {
        choose_partial_name();
        if (!link_as(partial_)) fail_on(path_, "write");
    }
    // Network file systems report a full disk only on closing.
    if (!file_.close()) fail_on(path_, "write");
    if (!partial_.empty() && ::rename(partial_.c_str(), target_.c_str()) != 0) fail_on(path_, "write");
    partial_.clear();
}

fs::path real_target(const fs::path& path) {
    const fs::path target = fs::absolute(follow_links(path));
    std::error_code problem;
    const fs::path real = fs::weakly_canonical(target, problem);
    return problem ? target.lexically_normal() : real;
}

void write_file(const fs::path& path, std::span<const std::span<const std::uint8_t>> parts) {
    OutputFile file(path);
    for (const std::span<const std::uint8_t> part : parts) file.write(part);
    file.commit();
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string().erase(0, 1)); }

std::string_view as_text(std::span<const std::uint8_t> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace tondo
