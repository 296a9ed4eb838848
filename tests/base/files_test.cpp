#include "base/files.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <csignal>
#include <fstream>
#include <thread>

#include "base/fail.hpp"
#include "support/scratch.hpp"

namespace tondo::test {
namespace {

namespace fs = std::filesystem;

std::string content_of(const fs::path& path) { return std::string(as_text(read_file(path).bytes)); }

std::ptrdiff_t entries_in(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

/// While it lives, writes past `bytes` fail as they would on a full disk.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &earlier_);
        const rlimit lowered{bytes, earlier_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &lowered);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;
    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &earlier_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit earlier_{};
};

TEST(Files, PartsAreWrittenBackToBackInNewFolders) {
    const Scratch scratch;
    const std::array<std::uint8_t, 3> letters{'a', 'b', 'c'};
    const std::span<const std::uint8_t> all(letters);
    write_file(scratch / "new/folder/file", std::array{all, all.first(0), all.last(1)});
    EXPECT_EQ(content_of(scratch / "new/folder/file"), "abcc");
    EXPECT_EQ(entries_in(scratch / "new/folder"), 1);
    EXPECT_EQ(content_of(scratch.write("empty", "")), "");
}

TEST(Files, AFailedWriteLeavesTheEarlierFileAndNothingElse) {
    const Scratch scratch;
    const fs::path path = scratch.write("picture", "earlier");
    const auto overflow = [&] {
        const FileSizeLimit limit(100);
        scratch.write("picture", std::string(1000, 'x'));
    };
    EXPECT_THAT(overflow, fails_with("picture: cannot write: File too large"));
    EXPECT_EQ(content_of(path), "earlier");
    EXPECT_EQ(entries_in(scratch.folder()), 1);
}

TEST(Files, AReaderOfTheEarlierFileSeesItWhole) {
    const Scratch scratch;
    std::ifstream reader(scratch.write("picture", "earlier"));
    scratch.write("picture", "new");
    std::string seen;
    reader >> seen;
    EXPECT_EQ(seen, "earlier");
}

TEST(Files, ReplacingKeepsPermissions) {
    const Scratch scratch;
    const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(scratch.write("picture", "earlier"), private_file);
    EXPECT_EQ(fs::status(scratch.write("picture", "new")).permissions(), private_file);
}

TEST(Files, ALinkIsWrittenThroughEvenBeforeItsTargetExists) {
    const Scratch scratch;
    fs::create_symlink("target", scratch / "link");
    for (const char* text : {"first", "second"}) {
        EXPECT_TRUE(fs::is_symlink(scratch.write("link", text)));
        EXPECT_EQ(content_of(scratch / "target"), text);
    }
    fs::create_symlink("loop", scratch / "loop");
    EXPECT_THAT([&] { scratch.write("loop", ""); }, fails_with("loop: cannot write: Too many levels"));
}

TEST(Files, APipeIsReadAndWrittenWhole) {
    const Scratch scratch;
    ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
    const std::string text(300'000, 'x');
    const std::jthread writer([&] { scratch.write("pipe", text); });
    EXPECT_TRUE(content_of(scratch / "pipe") == text);
    EXPECT_TRUE(fs::is_fifo(scratch / "pipe"));
}

TEST(Files, ADashIsStandardOutput) {
    testing::internal::CaptureStdout();
    write_file("-", std::array<std::uint8_t, 2>{'o', 'k'});
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "ok");
}

TEST(Files, ErrorsNameThePathAndTheCause) {
    const Scratch scratch;
    scratch.write("folder/file", "");
    EXPECT_THAT([&] { read_file(scratch / "absent"); }, fails_with("absent: cannot read: No such file"));
    EXPECT_THAT([&] { read_file(scratch / "folder"); }, fails_with("folder: cannot read: Is a directory"));
    EXPECT_THAT([&] { scratch.write("folder", ""); }, fails_with("folder: cannot write: Is a directory"));
    EXPECT_THAT([&] { scratch.write("folder/file/below", ""); }, fails_with("below: cannot write: Not a directory"));
    EXPECT_EQ(entries_in(scratch.folder()), 1);
}

TEST(Files, ExtensionsIgnoreCaseAndTextItsByteOrderMark) {
    EXPECT_EQ(extension_of("a.b/Model.v2.GLB"), "glb");
    EXPECT_EQ(extension_of("a.b/model"), "");
    EXPECT_EQ(as_text(std::array<std::uint8_t, 4>{0xEF, 0xBB, 0xBF, 'x'}), "x");
}

TEST(Fail, PlacesAreNamedFromTheOutsideIn) {
    EXPECT_THAT([] { within("a.gltf", [] { within("mesh 2", [] { fail("{} is bad", 7); }); }); },
                fails_with("a.gltf: mesh 2: 7 is bad"));
}

}  // namespace
}  // namespace tondo::test
