#include "hand_over.hpp"

#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "tondo/error.hpp"
#include "tondo/settings.hpp"

namespace tondo::cli {
namespace {

constexpr const char* start_cluster = R"(import sys
del sys.path[0]
try:
    from tondo.cluster import main
except KeyboardInterrupt:
    sys.exit(130)
except ImportError as error:
    sys.exit(f"tondo: a cluster needs a Python with tondo and Dask, as from pip install 'tondo[cluster]', but "
             f"{sys.executable} says: {error}. TONDO_PYTHON can name another.")
sys.exit(main(sys.argv[1:])))";

[[noreturn]] void hand_over(std::vector<std::string> arguments, const RenderCommand& command, const std::string& need) {
    for (const Setting& setting : command.settings) arguments.push_back(setting.name + '=' + setting.value);
    arguments.emplace_back("--");
    arguments.insert(arguments.end(), command.inputs.begin(), command.inputs.end());
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    alarm(0);  // The timer of --timeout would outlive its handler. The cluster keeps its own deadline.
    execvp(pointers[0], pointers.data());
    throw Error(need + ", but " + arguments[0] + " cannot be run: " + std::generic_category().message(errno));
}

}  // namespace

bool wants_cluster(const std::vector<Setting>& settings, bool is_batch) {
    const Options options = options_named(settings, {"cluster", "scheduler", "workers"});
    return options.cluster || !options.scheduler.empty() || (options.workers && !is_batch);
}

void hand_to_cluster(const std::string& verb, const RenderCommand& command) {
    const char* const python = std::getenv("TONDO_PYTHON");  // NOLINT(concurrency-mt-unsafe): there is one thread
    hand_over({python != nullptr ? python : "python3", "-c", start_cluster, verb}, command, "a cluster needs Python");
}

void hand_to_viewer(const RenderCommand& command) {
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
    hand_over({program.parent_path() / "tondo-view"}, command, "the viewer is a program of its own");
}

}  // namespace tondo::cli
