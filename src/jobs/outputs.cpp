#include "jobs/outputs.hpp"

#include <unordered_set>

#include "base/fail.hpp"
#include "render/frame_passes.hpp"
#include "render/output_format.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;
using Field = OutputTemplate::Field;

const std::string& required_output(const Options& options) {
    if (options.output.empty()) throw UsageError("no output: name one with -o, such as -o picture.png");
    return options.output;
}

void check_is_no_input(const fs::path& output, std::span<const fs::path> inputs) {
    std::error_code missing;
    if (!fs::is_regular_file(output, missing)) return;
    for (const fs::path& input : inputs) {
        if (fs::equivalent(output, input, missing)) {
            fail<UsageError>("{}: it is an input, and would be overwritten", output.string());
        }
    }
}

/// `pass` is one of those that the format holds.
void write_rgba(const Frame& frame, const PassChoice& pass, ToneCurve curve, OutputFile& stream) {
    if (pass == PassChoice(Pass::color)) {
        stream.write(frame.color.values);
    } else {
        stream.write(
            picture_of(*std::get<const Image<float>*>(image_of(frame, pass, FileFormat::rgba)), pass, 4, curve).values);
    }
}

}  // namespace

Outputs::Outputs(const Options& options, std::string model)
    : options_(options),
      passes_(chosen_passes(options)),
      model_(std::move(model)),
      template_(required_output(options)),
      format_(output_format(path_of(0, options.pass.front()), options)) {
    options_.format = format_;
    for (const PassChoice& pass : passes_) check_format_holds(format_, pass, options.size);
}

void Outputs::check_paths(std::size_t views, std::span<const fs::path> inputs) const {
    const fs::path working_folder = fs::current_path();
    std::unordered_set<std::string> taken;
    const auto claim = [&](const fs::path& path, std::string_view advice) {
        check_is_no_input(path, inputs);
        if (!taken.insert((working_folder / path).lexically_normal().string()).second) {
            fail<UsageError>("{}: two outputs would be written to it: {}", path.string(), advice);
        }
    };

    if (options_.output != "-") {
        for (std::size_t view = 0; view < (is_stream() ? 1 : views); ++view) {
            const std::string_view advice = view == 0 ? "put {pass} in its name" : "put {view} in its name";
            for (const PassChoice& pass : std::span(passes_).first(has_layers() ? 1 : passes_.size()))
                claim(path_of(view, pass), advice);
        }
    }
    if (!options_.id_names.empty()) claim(options_.id_names, "give --id-names another name");
}

void Outputs::write(std::size_t view, const Frame& frame) {
    if (has_layers()) return frame.save_layers(path_of(view, {}), passes_);
    for (const PassChoice& pass : passes_) {
        const fs::path path = path_of(view, pass);
        if (is_stream()) {
            write_rgba(frame, pass, options_.tonemap, streams_.try_emplace(path, path).first->second);
        } else {
            frame.save(path, pass, options_);
        }
    }
}

void Outputs::finish() {
    for (auto& [path, stream] : streams_) stream.commit();
    streams_.clear();
}

fs::path Outputs::path_of(std::size_t view, const PassChoice& pass) const {
    return template_.expand({.model = model_, .view = view, .pass = pass});
}

bool Outputs::has_layers() const {
    return format_ == FileFormat::exr && passes_.size() > 1 && !template_.has(Field::pass);
}

bool Outputs::is_stream() const { return format_ == FileFormat::rgba && !template_.has(Field::view); }

}  // namespace tondo
