#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <iostream>

#include "completion.hpp"
#include "help.hpp"
#include "tondo/error.hpp"

namespace tondo::cli {
namespace {

constexpr const char* examples = R"(Examples:
  tondo render chair.glb -o chair.png
  tondo render chair.glb --orbit 12 --pass color,depth -o 'out/{view:02}-{pass}.png'
  tondo render chair.glb --mode path --ground -o chair.png
  tondo batch models --normalize --sphere 24 -o 'out/{model}/{view:03}.png'
  tondo view chair.glb
  tondo info chair.glb
  tondo diff before.png after.png --threshold 0.01 -o heat.png
  tondo render part.stl --eye -1,2,3 --sun 1,2,1 --background '#ffffff' -o part.jpg)";

constexpr const char* viewer_keys = R"(Drag to orbit, drag with the right button or Shift to pan, and scroll to zoom.
  R      path tracing on and off     Space  plays and pauses     C  prints the camera as flags
  P      the next pass               , .    steps a frame        F  frames the scene again
  Q Esc  quits                       S      saves the picture to --output
It reloads when the model, the scene file or a shader changes.

)";

constexpr const char* conventions = R"(A COLOR is #RRGGBB in sRGB, or R,G,B in linear light.
Exit status: 0 done, 1 bad input or failed output, 2 bad usage.)";

/// Leaves the options of this group to `help_on`.
struct HelpFormatter : CLI::Formatter {
    static constexpr const char* by_topic = "By topic";

    std::string make_group(std::string group, bool is_positional,
                           std::vector<const CLI::Option*> options) const override {
        return group == by_topic ? "" : Formatter::make_group(group, is_positional, std::move(options));
    }
};

void add_option(CLI::App& command, const OptionInfo& info, std::vector<Setting>& settings) {
    const std::string flags = info.letter == 0 ? info.flag : std::string{'-', info.letter, ','} + info.flag;
    const auto keep = [&settings, name = info.name](const std::string& value) { settings.push_back({name, value}); };
    CLI::Option* const option = info.is_switch
                                    ? command.add_flag(flags)->each(keep)
                                    : command.add_option_function<std::string>(flags, keep)->type_name(info.value_name);
    option->group(HelpFormatter::by_topic)->take_last();
    if (info.is_list) option->join(',');
}

/// A command that takes inputs and the options of options.def.
class SceneCommand {
public:
    /// Its help leaves out the `foreign_topics`.
    SceneCommand(CLI::App& app, const std::string& name, const std::string& purpose, const std::string& inputs,
                 const std::vector<std::string>& foreign_topics, const std::string& advice = {})
        : command_(*app.add_subcommand(name, purpose)) {
        command_.add_option("INPUT", inputs_, inputs)->type_name("");
        command_.footer("")->footer([foreign_topics, advice] {
            std::string text = advice;
            for (const std::string& topic : help_topics()) {
                if (std::ranges::count(foreign_topics, topic) == 0) text += help_on(topic) + '\n';
            }
            return text + conventions;
        });
        command_.preparse_callback([this](std::size_t /*arguments*/) { add_options(); });
    }
    SceneCommand(const SceneCommand&) = delete;
    SceneCommand& operator=(const SceneCommand&) = delete;

    /// It takes CLI11 milliseconds, so it is left until the command is named.
    void add_options() {
        for (const OptionInfo& info : describe_options()) add_option(command_, info, settings_);
    }

    CLI::App& app() { return command_; }
    bool is_chosen() const { return command_.parsed(); }

    RenderCommand result() const {
        for (const std::string& extra : command_.remaining()) {
            if (extra != "--") throw UsageError(unknown_flag(extra));
        }
        return {{inputs_.begin(), inputs_.end()}, settings_};
    }

private:
    CLI::App& command_;
    std::vector<std::string> inputs_;
    std::vector<Setting> settings_;
};

std::string overview() {
    std::string topics;
    for (const std::string& topic : help_topics()) topics += ' ' + topic;
    return examples + ("\n\ntondo help TOPIC gives the options of one topic, with examples:\n " + topics) + "\n\n" +
           conventions;
}

void add_probe_options(CLI::App& probe, ProbeQuestions& questions) {
    probe.add_option("--point", questions.point, "A point to follow from its object to the picture.")
        ->type_name("X,Y,Z");
    probe.add_option("--object", questions.object, "The object in whose space the point is. Default: the world.")
        ->type_name("NAME|ID");
    probe.add_option("--pixel", questions.pixel, "Lists the surfaces along its ray; 0,0 is the top left one.")
        ->type_name("X,Y");
    probe.add_flag("--json", questions.wants_json, "Prints JSON in place of text.");
}

CLI::App& add_bake(CLI::App& app, BakeCommand& command) {
    CLI::App& bake = *app.add_subcommand("bake", "Makes a normal map for a coarse model from a fine one.");
    bake.allow_extras(false)->footer("Example: tondo bake low.glb high.ply -o normals.png");
    bake.add_option("LOW", command.coarse, "The model with few triangles, and UVs.")->required()->type_name("");
    bake.add_option("HIGH", command.fine, "The detailed one, in the same place.")->required()->type_name("");
    bake.add_option("-o,--output", command.output, "Where to write the map.")->required()->type_name("PATH");
    bake.add_option("--size", command.size, "Of the map. Default: 1024x1024.")->type_name("WxH");
    const auto set_space = [&](const std::string& name) {
        command.options.space = name == "object" ? NormalSpace::object : NormalSpace::tangent;
    };
    bake.add_option_function<std::string>("--space", set_space, "The frame of the normals. Default: tangent.")
        ->type_name("")
        ->check(CLI::IsMember({"tangent", "object"}));
    bake.add_option("--distance", command.options.distance,
                    "How far to look for the fine surface. Default: 5% of the model's diagonal.")
        ->type_name("LENGTH");
    bake.add_option("--margin", command.options.margin, "How many texels each island is continued. Default: 8.")
        ->type_name("N");
    return bake;
}

CLI::App& add_diff(CLI::App& app, DiffCommand& command) {
    CLI::App& diff = *app.add_subcommand("diff", "Prints how two pictures differ, as JSON.");
    diff.allow_extras(false)->footer("Exit status: 0 within the threshold, 1 beyond it or a bad input, 2 bad usage.");
    diff.add_option("A", command.first, "A PNG, JPEG, WebP, HDR, EXR or npy file.")->required()->type_name("");
    diff.add_option("B", command.second, "Another of the same size.")->required()->type_name("");
    diff.add_option("--threshold", command.threshold, "The largest RMS error that passes; white is 1. Default: 0.")
        ->type_name("ERROR")
        ->check(CLI::NonNegativeNumber.description(""));
    diff.add_option("-o,--output", command.heat_map, "Where to write a heat map of the errors.")->type_name("PATH");
    diff.add_option("--scale", command.scale, "The error that is white in the heat map. Default: the largest.")
        ->type_name("ERROR")
        ->check(CLI::PositiveNumber.description(""));
    return diff;
}

}  // namespace

std::optional<Command> parse_command_line(int count, const char* const* arguments) {
    CLI::App app("Renders 3D files to pictures and data, with no GPU or display.", "tondo");
    app.set_version_flag("--version", "tondo " TONDO_VERSION);
    app.allow_extras()->require_subcommand(0, 1)->footer(overview);
    app.formatter(std::make_shared<HelpFormatter>());
    app.get_formatter()->enable_footer_formatting(false);

    const std::string models = "glTF, GLB, OBJ, PLY, STL, OFF, FBX, DAE, 3MF, zip or TOML files";
    SceneCommand render(app, "render", "Renders models and scene files as one scene.",
                        models + "; - is standard input.", {"batch"});
    SceneCommand batch(
        app, "batch", "Renders each of many models on its own, and records how each went.",
        "Models, folders, patterns such as 'models/**/*.glb', or .txt lists of those; - is a list on standard input.",
        {});
    SceneCommand view(app, "view", "Shows a scene in a window.", models + ".", {"batch", "workers"}, viewer_keys);
    SceneCommand probe(app, "probe", "Prints where a point lands in the picture, or what a pixel's ray meets.",
                       models + ".", {"batch", "workers", "light", "look", "figures", "ray-tracing", "shaders"},
                       "Example: tondo probe chair.glb --size 640x480 --point 0,0.4,0 --pixel 320,240\n\n");
    ProbeQuestions questions;
    add_probe_options(probe.app(), questions);
    SceneCommand info(
        app, "info", "Prints counts, bounds, materials, animations, cameras and missing files.",
        models + "; - is standard input.",
        {"output", "animation", "camera", "batch", "workers", "light", "look", "figures", "ray-tracing", "shaders"},
        "Example: tondo info chair.obj --json\n\n");
    bool wants_json = false;
    info.app().add_flag("--json", wants_json, "Prints JSON in place of text.");
    BakeCommand bake_command;
    const CLI::App& bake = add_bake(app, bake_command);
    DiffCommand diff_command;
    const CLI::App& diff = add_diff(app, diff_command);
    std::string word;
    CLI::App& help = *app.add_subcommand("help", "Explains the options of one topic, with examples.");
    help.allow_extras(false)->add_option("TOPIC", word)->type_name("");
    CLI::App& completion =
        *app.add_subcommand("completion", "Prints a script that makes a shell complete tondo's words.");
    completion.allow_extras(false)->footer("Example: source <(tondo completion bash)");
    completion.add_option("SHELL", word)->required()->type_name("")->check(CLI::IsMember({"bash", "fish", "zsh"}));

    if (count > 1 && std::string_view(arguments[1]) == "__complete") {
        for (SceneCommand* const command : {&render, &batch, &view, &probe, &info}) command->add_options();
        for (const std::string& found : completions(app, std::vector<std::string>(arguments + 2, arguments + count)))
            std::cout << found << '\n';
        return std::nullopt;
    }
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    if (const std::vector<std::string> extras = app.remaining(); !extras.empty()) {
        throw UsageError("unknown command '" + extras.front() +
                         "'; did you mean 'render'? tondo --help lists them all");
    }
    if (bake.parsed()) return bake_command;
    if (diff.parsed()) return diff_command;
    if (render.is_chosen()) return render.result();
    if (batch.is_chosen()) return BatchCommand{batch.result()};
    if (view.is_chosen()) return ViewCommand{view.result()};
    if (probe.is_chosen()) return ProbeCommand{probe.result(), questions};
    if (info.is_chosen()) return InfoCommand{info.result(), wants_json};
    if (!help.parsed() && !completion.parsed())
        throw UsageError("no command: try 'tondo render model.glb -o picture.png'");
    const bool is_completion = completion.parsed();
    app.clear();  // Or its help would be that of the command.
    std::cout << (word.empty() ? app.help() : is_completion ? completion_script(word) : help_on(word));
    return std::nullopt;
}

}  // namespace tondo::cli
