// Succeeds if the installed library writes a file, and its exceptions can be caught by type.

#include <tondo/error.hpp>
#include <tondo/renderer.hpp>

#include <filesystem>

int main() {  // NOLINT(bugprone-exception-escape): any other exception fails the test
    tondo::Frame frame;
    frame.color.reshape({3, 2}, 4);
    frame.color.values.assign(24, 255);
    frame.save("white.rgba");
    try {
        frame.save("white.unknown");
    } catch (const tondo::UsageError&) {
        return std::filesystem::file_size("white.rgba") == 24 ? 0 : 1;
    }
    return 1;
}
