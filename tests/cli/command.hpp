#pragma once

// Runs the executable through a shell, as users do.

#include <sys/wait.h>

#include "image/decode.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace tondo {

using testing::_;
using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;

struct Outcome {
    int status;
    std::string output;
    std::string messages;
};

inline auto succeeds() { return FieldsAre(0, _, ""); }
inline auto ends_with(int status, const std::string& message) { return FieldsAre(status, "", HasSubstr(message)); }

class Command : public testing::Test {
protected:
    static constexpr std::size_t frame_bytes = std::size_t{32} * 24 * 4;

    Command() { scratch.write("wing.stl", test::triangle_stl); }

    /// Runs a shell script in the scratch folder, where `tondo` is the executable.
    Outcome run(const std::string& script) const {
        const std::string line = "cd '" + scratch.folder().string() +
                                 "'; tondo() { '" TONDO_EXECUTABLE "' \"$@\"; }; (" + script + ") >.out 2>.err";
        const int result = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
        return {WEXITSTATUS(result), text_of(".out"), text_of(".err")};
    }
    Outcome render(const std::string& arguments) const {
        return run("tondo render wing.stl --size 32x24 " + arguments);
    }

    std::string text_of(const std::string& name) const { return std::string(as_text(read_file(scratch / name).bytes)); }
    Image<std::uint8_t> picture(const std::string& name) const { return decode_image(read_file(scratch / name).bytes); }
    bool exists(const std::string& name) const { return std::filesystem::exists(scratch / name); }

    test::Scratch scratch;
};

}  // namespace tondo
