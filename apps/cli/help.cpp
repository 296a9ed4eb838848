#include "help.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "tondo/error.hpp"
#include "tondo/options.hpp"

namespace tondo::cli {
namespace {

struct Example {
    std::string_view group;
    std::string_view command;
};

// clang-format off
constexpr std::array topic_examples{
    Example{"Output", "render chair.glb --size 1920x1080 -o chair.jpg"},
    Example{"Output", "render chair.glb --pass color,depth,normal -o 'chair-{pass}.png'"},
    Example{"Input", "render chair.glb --input-up z --normalize -o chair.png"},
    Example{"Safety", "render chair.glb --strict --asset-root none --timeout 20 -o chair.png"},
    Example{"Animation", "render chair.glb --turntable --frames 12 -o 'turn/{frame:03}.png'"},
    Example{"Camera", "render chair.glb --eye 2,1,3 --target 0,0.4,0 --fov 30 -o chair.png"},
    Example{"Camera", "render chair.glb --sphere 24 --transforms views/transforms.json -o 'views/{view:03}.png'"},
    Example{"Light", "render chair.glb --sun 1,2,1 --ground --background '#ffffff' -o chair.png"},
    Example{"Look", "render chair.glb --shading toon --outline 3 -o chair.png"},
    Example{"Figures", "render chair.glb --color-by y --colormap magma -o heights.png"},
    Example{"Ray tracing", "render chair.glb --mode path --spp 256 -o chair.exr"},
    Example{"Shaders", "render chair.glb --post blur.frag --uniform radius=8 -o chair.png"},
    Example{"Running", "render chair.glb --threads 1 --stats -o chair.png"},
    Example{"Workers", "render chair.glb --mode path --workers 2 -o chair.png"},
    Example{"Batch", "batch models --normalize --random 8 -o 'out/{model}/{view:03}.png'"},
    Example{"Batch", "batch 'models/**/*.glb' --shard 0/4 --model-timeout 60 -o 'thumbnails/{model}.jpg'"},
};
// clang-format on

std::string topic_of(std::string group) {
    for (char& letter : group) letter = letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
    return group;
}

/// The flag, and beside it the words, wrapped.
std::string entry_for(const OptionInfo& option) {
    constexpr std::size_t indent = 30;
    constexpr std::size_t width = 100;
    std::string line = "  " + (option.letter == 0 ? "" : std::string{'-', option.letter, ',', ' '}) + option.flag;
    if (!option.is_switch) line += " " + option.value_name;
    const bool shows_default = !option.is_switch && !option.default_value.empty();
    std::istringstream words(option.help + (shows_default ? " Default: " + option.default_value + "." : ""));

    std::string text;
    if (line.size() >= indent) text += std::exchange(line, {}) + '\n';
    for (std::string word; words >> word;) {
        if (line.size() >= indent && line.size() + 1 + word.size() > width) text += std::exchange(line, {}) + '\n';
        line.resize(std::max(line.size() + 1, indent), ' ');
        line += word;
    }
    return text + line + '\n';
}

}  // namespace

std::vector<std::string> help_topics() {
    std::vector<std::string> topics;
    for (const OptionInfo& option : describe_options()) {
        if (std::ranges::count(topics, topic_of(option.group)) == 0) topics.push_back(topic_of(option.group));
    }
    return topics;
}

std::string help_on(std::string_view topic) {
    std::string group;
    std::string text;
    for (const OptionInfo& option : describe_options()) {
        if (topic_of(option.group) != topic_of(std::string(topic))) continue;
        group = option.group;
        text += entry_for(option);
    }
    if (group.empty()) throw UsageError("there is no topic '" + std::string(topic) + "'; tondo --help lists them");
    text += '\n';
    for (const Example& example : topic_examples) {
        if (example.group == group) text.append("  $ tondo ").append(example.command).append("\n");
    }
    return group + ":\n" + text;
}

}  // namespace tondo::cli
