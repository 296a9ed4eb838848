// Options, formulas, light-path expressions, output patterns and views files. The input is NAME=VALUE.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "fuzzer.hpp"
#include "jobs/output_template.hpp"
#include "math/formula.hpp"
#include "render/views.hpp"
#include "trace/light_paths.hpp"

namespace {

/// The path of a file in memory that holds `content`, until the next call.
std::string file_with(const std::string& content) {
    static const int descriptor = ::memfd_create("views", 0);
    if (::ftruncate(descriptor, 0) != 0 || ::pwrite(descriptor, content.data(), content.size(), 0) < 0) std::abort();
    return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace

void tondo::fuzz::take_input(const std::string& input) {
    const std::string name = input.substr(0, input.find('='));
    const std::string value = input.substr(input.find('=') + 1);
    Options options;
    if (name == "formula") {
        evaluate<double>(parse_formula(value, "xyz"), {0.5, -2, 3});
    } else if (name == "views") {
        options.views = file_with(value);
        read_views(options, ViewSize::from_file);
    } else {
        configure(options, std::vector<Setting>{{name, value}});
        compile_light_paths(options.lpe);
        OutputTemplate(options.output).expand({.model = "model"});
    }
}
