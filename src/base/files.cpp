#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <random>
#include <system_error>

#include "base/fail.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on(const fs::path& path, std::string_view action, int code = errno) {
    fail("{}: cannot {}: {}", path.string(), action, std::generic_category().message(code));
}

class Descriptor {
public:
    Descriptor(const fs::path& path, int flags) : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (is_open()) close();
    }

    bool is_open() const { return number_ >= 0; }
    int number() const { return number_; }
    /// Network file systems report a full disk only here.
    bool close() { return ::close(std::exchange(number_, -1)) == 0; }

private:
    int number_;
};

bool write_all(int descriptor, std::span<const std::span<const std::uint8_t>> parts) {
    for (std::span<const std::uint8_t> rest : parts) {
        while (!rest.empty()) {
            const ssize_t written = ::write(descriptor, rest.data(), rest.size());
            if (written < 0 && errno != EINTR) return false;
            rest = rest.subspan(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
        }
    }
    return true;
}

void replace_file(const fs::path& path, std::span<const std::span<const std::uint8_t>> parts) {
    std::error_code problem;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), problem);  // writes through a symbolic link
    if (!problem) fs::create_directories(target.parent_path(), problem);
    if (problem) fail_on(path, "write", problem.value());

    std::random_device entropy;
    const fs::path partial = target.parent_path() / std::format(".tondo-{:08x}{:08x}", entropy(), entropy());
    Descriptor file(partial, O_WRONLY | O_CREAT | O_EXCL);
    if (!file.is_open()) fail_on(path, "write");
    struct stat earlier{};
    if (::stat(target.c_str(), &earlier) == 0) ::fchmod(file.number(), earlier.st_mode & 0777);
    if (!write_all(file.number(), parts) || !file.close() || ::rename(partial.c_str(), target.c_str()) != 0) {
        const int cause = errno;
        ::unlink(partial.c_str());
        fail_on(path, "write", cause);
    }
}

}  // namespace

SharedBytes read_file(const fs::path& path) {
    const Descriptor file(path, O_RDONLY);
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

void write_file(const fs::path& path, std::span<const std::span<const std::uint8_t>> parts) {
    std::error_code missing;
    if (path == "-") {
        if (!write_all(STDOUT_FILENO, parts)) fail_on("standard output", "write");
    } else if (fs::is_other(path, missing)) {
        const Descriptor stream(path, O_WRONLY);
        if (!stream.is_open() || !write_all(stream.number(), parts)) fail_on(path, "write");
    } else {
        replace_file(path, parts);
    }
}

std::string extension_of(const fs::path& path) {
    std::string extension = path.extension().string().erase(0, 1);
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

std::string_view as_text(std::span<const std::uint8_t> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace tondo
