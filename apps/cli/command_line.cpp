#include "command_line.hpp"

#include <CLI/CLI.hpp>

#include "tondo/error.hpp"

namespace tondo::cli {
namespace {

constexpr const char* examples = R"(Examples:
  tondo render chair.glb -o chair.png
  tondo render chair.glb --orbit 12 --pass color,depth -o 'out/{view:02}-{pass}.png'
  tondo render chair.glb --mode path --ground -o chair.png
  tondo diff before.png after.png --threshold 0.01 -o heat.png
  tondo render part.stl --eye -1,2,3 --sun 1,2,1 --background '#ffffff' -o part.jpg

A COLOR is #RRGGBB in sRGB, or R,G,B in linear light.
Exit status: 0 done, 1 bad input or failed output, 2 bad usage.)";

void add_option(CLI::App& command, const OptionInfo& info, std::vector<Setting>& settings) {
    const std::string flags = info.letter == 0 ? info.flag : std::string{'-', info.letter, ','} + info.flag;
    const auto keep = [&settings, name = info.name](const std::string& value) { settings.push_back({name, value}); };
    CLI::Option* option = nullptr;
    if (info.is_switch) {
        option = command.add_flag(flags)->description(info.help)->each(keep);
    } else {
        const std::string fallback = info.default_value.empty() ? "" : " Default: " + info.default_value + ".";
        option =
            command.add_option_function<std::string>(flags, keep, info.help + fallback)->type_name(info.value_name);
    }
    option->group(info.group)->take_last();
    if (info.is_list) option->join(',');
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
    app.allow_extras()->require_subcommand(0, 1)->footer(examples);
    app.get_formatter()->enable_footer_formatting(false);

    std::vector<std::string> inputs;
    RenderCommand command;
    CLI::App& render = *app.add_subcommand("render", "Renders models and scene files as one scene.");
    render.add_option("INPUT", inputs, "glTF, GLB, PLY, STL or TOML files; - is standard input.")->type_name("");
    for (const OptionInfo& info : describe_options()) add_option(render, info, command.settings);
    BakeCommand bake_command;
    const CLI::App& bake = add_bake(app, bake_command);
    DiffCommand diff_command;
    const CLI::App& diff = add_diff(app, diff_command);

    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    if (const std::vector<std::string> extras = app.remaining(); !extras.empty()) {
        throw UsageError("unknown command '" + extras.front() + "'; did you mean 'render', 'bake' or 'diff'?");
    }
    if (bake.parsed()) return bake_command;
    if (diff.parsed()) return diff_command;
    if (!render.parsed()) throw UsageError("no command: try 'tondo render model.glb -o picture.png'");
    for (const std::string& extra : render.remaining()) {
        if (extra != "--") throw UsageError(unknown_flag(extra));
    }
    command.inputs.assign(inputs.begin(), inputs.end());
    return command;
}

}  // namespace tondo::cli
