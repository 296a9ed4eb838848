// `tondo view` parses the command line, and starts this with NAME=VALUE for each setting, then --, then the inputs.

#include <algorithm>
#include <string_view>

#include "tondo/error.hpp"
#include "viewer.hpp"

int main(int count, char** arguments) {
    using namespace tondo;
    try {
        const std::vector<std::string_view> words(arguments + 1, arguments + count);
        const auto divider = std::ranges::find(words, "--");
        if (divider == words.end()) throw UsageError("start the viewer as: tondo view INPUT...");
        std::vector<Setting> settings;
        for (const std::string_view word : std::span(words.begin(), divider))
            settings.push_back(
                {std::string(word.substr(0, word.find('='))), std::string(word.substr(word.find('=') + 1))});
        viewer::Viewer({divider + 1, words.end()}, settings).run();
        return 0;
    } catch (const UsageError& error) {
        viewer::report(error.what());
        return 2;
    } catch (const std::exception& error) {
        viewer::report(error.what());
        return 1;
    }
}
