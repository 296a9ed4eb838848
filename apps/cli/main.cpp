#include <malloc.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>

#include "command_line.hpp"
#include "deadline.hpp"
#include "hand_over.hpp"
#include "progress.hpp"
#include "tondo/batch.hpp"
#include "tondo/diff.hpp"
#include "tondo/error.hpp"
#include "tondo/info.hpp"
#include "tondo/load.hpp"
#include "tondo/render_job.hpp"
#include "tondo/settings.hpp"
#include "tondo/text.hpp"

namespace {

enum ExitStatus : std::uint8_t { done = 0, failed = 1, bad_usage = 2, interrupted = 128 + SIGINT };

/// Messages quote files, whose control characters must not reach a terminal.
void report(const std::string& message) { std::fprintf(stderr, "tondo: %s\n", tondo::inert(message).c_str()); }

void print(const std::string& answer) {
    if (std::fputs(answer.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
        throw tondo::Error("the answer could not be written");
}

/// Before anything is read, since a pipe may never end.
void start_deadline(const tondo::cli::RenderCommand& command) {
    tondo::cli::set_deadline(tondo::options_named(command.settings, {"timeout"}).timeout);
}

[[noreturn]] ExitStatus run(const tondo::cli::RenderCommand& command) {
    start_deadline(command);
    if (tondo::cli::wants_cluster(command.settings, false)) hand_to_cluster("render", command);
    tondo::RenderJob job(command.inputs, command.settings);
    tondo::cli::set_deadline(job.options().timeout);  // of a scene file
    std::size_t reported = 0;
    const auto report_warnings = [&] {
        while (reported < job.warnings().size()) report("warning: " + job.warnings()[reported++]);
    };
    report_warnings();
    {
        tondo::cli::Progress progress;
        job.run([&](double fraction) { return progress.update(fraction); });
    }
    report_warnings();
    if (tondo::cli::Progress::was_interrupted()) report("interrupted; the picture so far is written");
    if (job.options().stats) std::fprintf(stderr, "%s\n", to_json(job.stats()).c_str());
    // The system frees the scene and ends the thread pool faster than their destructors would.
    std::_Exit(tondo::cli::Progress::was_interrupted() ? interrupted : done);
}

ExitStatus run(const tondo::cli::BatchCommand& command) {
    start_deadline(command);
    if (tondo::cli::wants_cluster(command.settings, true)) hand_to_cluster("batch", command);
    tondo::cli::Progress progress;
    tondo::Batch batch(command.inputs, command.settings, [&](const std::string& message) {
        progress.wipe();
        report(message);
    });
    batch.run([&](double fraction) { return progress.update(fraction); });
    progress.wipe();
    const tondo::BatchSummary summary = batch.finish();
    report(to_string(summary));
    return tondo::cli::Progress::was_interrupted() ? interrupted : summary.failed > 0 ? failed : done;
}

[[noreturn]] ExitStatus run(const tondo::cli::ViewCommand& command) { hand_to_viewer(command); }

ExitStatus run(const tondo::cli::ProbeCommand& command) {
    start_deadline(command);
    print(run_probe(tondo::Loader(command.inputs, command.settings), command.questions));
    return done;
}

[[noreturn]] ExitStatus run(const tondo::cli::InfoCommand& command) {
    start_deadline(command);
    const tondo::LoadedScene loaded = tondo::Loader(command.inputs, command.settings).load();
    print(describe(loaded, command.wants_json ? tondo::InfoForm::json : tondo::InfoForm::text));
    std::_Exit(done);
}

tondo::Scene load_for(const std::filesystem::path& output, const std::filesystem::path& input) {
    tondo::LoadedScene loaded = tondo::Loader({input}, {}).load();
    tondo::check_is_no_input(output, loaded.files);
    for (const std::string& warning : loaded.scene.warnings) report("warning: " + warning);
    return std::move(loaded.scene);
}

ExitStatus run(const tondo::cli::BakeCommand& command) {
    tondo::Options parsed;
    configure(parsed, std::vector<tondo::Setting>{{"size", command.size}});
    tondo::BakeOptions options = command.options;
    options.size = parsed.size;
    tondo::BakedMap map =
        bake_normals(load_for(command.output, command.coarse), load_for(command.output, command.fine), options);
    if (map.missed > 0.01) {
        report("warning: " + std::to_string(std::lround(100 * map.missed)) + "% of the texels found no surface of " +
               command.fine.string() + "; a larger --distance may help");
    }
    tondo::Frame{.normal = std::move(map.normals)}.save(command.output, tondo::Pass::normal);
    return done;
}

ExitStatus run(const tondo::cli::DiffCommand& command) {
    tondo::check_is_no_input(command.heat_map, std::array{command.first, command.second});
    const tondo::Difference difference = tondo::compare_pictures(command.first, command.second);
    if (!command.heat_map.empty()) {
        tondo::Frame{.color = tondo::heat_map(difference.errors, command.scale.value_or(difference.max_error))}.save(
            command.heat_map);
    }
    std::FILE* const stream = command.heat_map == "-" ? stderr : stdout;
    if (std::fprintf(stream, "%s\n", to_json(difference).c_str()) < 0 || std::fflush(stream) != 0)
        throw tondo::Error("the figures could not be written");
    return difference.rms_error <= command.threshold ? done : failed;
}

}  // namespace

int main(int count, char** arguments) {
    // A closed pipe or a file size limit then fails the write, which is reported like any other.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // glibc raises these as large blocks are freed. Until then each stage of a short run faults in fresh pages.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    try {
        const auto command = tondo::cli::parse_command_line(count, arguments);
        return command ? std::visit([](const auto& chosen) { return run(chosen); }, *command) : done;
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
