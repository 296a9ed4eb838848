#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>

#include "command_line.hpp"
#include "tondo/error.hpp"
#include "tondo/render_job.hpp"

namespace {

enum ExitStatus : std::uint8_t { done = 0, failed = 1, bad_usage = 2 };

/// Messages quote files, whose control characters must not reach a terminal.
void report(std::string message) {
    std::ranges::replace_if(message, [](unsigned char letter) { return letter < 0x20 || letter == 0x7F; }, '?');
    std::fprintf(stderr, "tondo: %s\n", message.c_str());
}

[[noreturn]] void render(const tondo::cli::RenderCommand& command) {
    tondo::RenderJob job(command.inputs, command.settings);
    for (const std::string& warning : job.warnings()) report("warning: " + warning);
    job.run();
    if (job.options().stats) std::fprintf(stderr, "%s\n", to_json(job.stats()).c_str());
    // The system frees the scene and ends the thread pool faster than their destructors would.
    std::_Exit(done);
}

}  // namespace

int main(int count, char** arguments) {
    // A closed pipe or a file size limit then fails the write, which is reported like any other.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        if (const auto command = tondo::cli::parse_command_line(count, arguments)) render(*command);
        return done;
    } catch (const tondo::UsageError& error) {
        report(error.what());
        return bad_usage;
    } catch (const std::bad_alloc&) {
        std::fputs("tondo: out of memory\n", stderr);
    } catch (const std::exception& error) {
        report(error.what());
    }
    return failed;
}
