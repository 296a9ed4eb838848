#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "tondo/error.hpp"

namespace tondo::test {

/// A temporary folder that goes when the test ends.
class Scratch {
public:
    Scratch() {
        std::string pattern = (std::filesystem::temp_directory_path() / "tondo-test-XXXXXX").string();
        EXPECT_NE(mkdtemp(pattern.data()), nullptr);
        folder_ = pattern;
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    const std::filesystem::path& folder() const { return folder_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_ / name; }

    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const {
        write_text(folder_ / name, content);
        return folder_ / name;
    }

private:
    std::filesystem::path folder_;
};

/// Matches a callable that throws `Kind` with `text` in its message.
template <class Kind = Error>
auto fails_with(const std::string& text) {
    return testing::ThrowsMessage<Kind>(testing::HasSubstr(text));
}

}  // namespace tondo::test
