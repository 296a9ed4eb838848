#include "completion.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <ranges>

#include "help.hpp"

namespace tondo::cli {
namespace {

constexpr const char* bash_script = R"(_tondo() {
    mapfile -t COMPREPLY < <(tondo __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _tondo tondo
)";

constexpr const char* zsh_script = R"zsh(#compdef tondo
_tondo() {
    local -a found
    found=(${(f)"$(tondo __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    if (( $#found )); then compadd -a found; else compset -P '*='; _files; fi
}
if [[ $funcstack[1] == _tondo ]]; then _tondo "$@"; else compdef _tondo tondo; fi
)zsh";

constexpr const char* fish_script = R"fish(function __tondo_complete
    set -l word (commandline -ct)
    tondo __complete (commandline -opc)[2..] "$word" 2>/dev/null
end
complete -c tondo -f -n 'count (__tondo_complete) >/dev/null' -a '(__tondo_complete)'
)fish";

/// The words of a form such as "auto|studio|COLOR" that are typed as they stand.
std::vector<std::string> choices_in(const std::string& form) {
    std::vector<std::string> choices;
    for (const auto part : std::views::split(form, '|')) {
        std::string choice(part.begin(), part.end());
        choice.resize(std::min(choice.size(), choice.find_first_of(",: ")));
        if (!choice.empty() && std::ranges::none_of(choice, [](unsigned char letter) { return std::isupper(letter); }))
            choices.push_back(choice);
    }
    return choices;
}

std::vector<std::string> candidates(const CLI::App& app, std::span<const std::string> words) {
    std::vector<std::string> found;
    if (words.size() == 1) {
        found = {"--help", "--version"};
        for (const CLI::App* const command : app.get_subcommands({})) found.push_back(command->get_name());
        return found;
    }
    if (words[0] == "help") return help_topics();
    if (words[0] == "completion") return {"bash", "fish", "zsh"};
    const CLI::App* const command = app.get_subcommand_no_throw(words[0]);
    if (command == nullptr) return found;

    // Bash makes three words of --flag=value.
    const std::string& before = words[words.size() - (words.size() > 2 && words[words.size() - 2] == "=" ? 3 : 2)];
    const CLI::Option* const option = before.starts_with('-') ? command->get_option_no_throw(before) : nullptr;
    if (option != nullptr && option->get_items_expected_max() > 0) {
        const std::string listed = words.back().substr(0, words.back().rfind(',') + 1);
        for (const std::string& choice : choices_in(option->get_type_name())) found.push_back(listed + choice);
        return found;
    }
    if (!words.back().starts_with('-')) return found;
    for (const CLI::Option* const flag : command->get_options()) {
        for (const std::string& name : flag->get_lnames()) found.push_back("--" + name);
    }
    return found;
}

}  // namespace

std::string completion_script(const std::string& shell) {
    return shell == "bash" ? bash_script : shell == "zsh" ? zsh_script : fish_script;
}

std::vector<std::string> completions(const CLI::App& app, std::span<const std::string> words) {
    if (words.empty()) return {};
    std::vector<std::string> found;
    if (const std::size_t sign = words.back().find('='); words.back().starts_with("--") && sign != std::string::npos) {
        const std::string flag = words.back().substr(0, sign);
        found = candidates(app, std::array{words[0], flag, words.back().substr(sign + 1)});
        for (std::string& value : found) value.insert(0, flag + '=');
    } else {
        found = candidates(app, words);
    }
    std::erase_if(found, [&](const std::string& word) { return !word.starts_with(words.back()); });
    return found;
}

}  // namespace tondo::cli
