#include "glsl/compiler/front_end.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>

#include "base/fail.hpp"

namespace tondo::glsl {
namespace {

constexpr int default_version = 330;
constexpr std::size_t max_source_bytes = std::size_t{1} << 20;
constexpr int max_messages = 10;

EShLanguage language_of(Stage stage) {
    return stage == Stage::vertex ? EShLangVertex : stage == Stage::geometry ? EShLangGeometry : EShLangFragment;
}

void erase_all(std::string& text, std::string_view part) {
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
        text.erase(at, part.size());
    }
}

/// glslang's errors, one a line, as "file:line: message". It lists them as "ERROR: file:line: message".
[[noreturn]] void fail_with_log(std::string_view log, const std::string& name) {
    constexpr std::string_view mark = "ERROR: ";
    std::string messages;
    for (int count = 0; !log.empty() && count < max_messages;) {
        std::string line(log.substr(0, log.find('\n')));
        log.remove_prefix(std::min(log.size(), line.size() + 1));
        const auto says = [&](std::string_view words) { return line.find(words) != std::string::npos; };
        if (!line.starts_with(mark) || says("compilation terminated") || says("No code generated")) continue;
        // A link error names its functions on the next line.
        if (log.starts_with("    ")) line += log.substr(3, log.find('\n') - 3);
        erase_all(line, mark);
        erase_all(line, "'' :  ");
        erase_all(line, "'' : ");
        line.erase(line.find_last_not_of(' ') + 1);
        messages += (count++ > 0 ? "\n" : "") + (line.starts_with(name + ":") ? "" : name + ": ") + line;
    }
    throw Error(messages.empty() ? name + ": the shader does not compile" : messages);
}

/// Deeper nesting would overflow the stack of the compiler, which recurses over the syntax tree.
void check_size(std::string_view text, const std::string& name) {
    constexpr int max_depth = 200;
    constexpr int max_operators = 2000;
    if (text.size() > max_source_bytes) fail("{}: a shader may have at most {} bytes", name, max_source_bytes);
    int line = 1;
    int depth = 0;
    int operators = 0;
    for (const char letter : text) {
        if (letter == '\0') fail("{}:{}: this is not text in ASCII or UTF-8", name, line);
        if (letter == '\n') ++line;
        if (letter == '{') ++depth;
        if (letter == '}') --depth;
        if (letter == ';' || letter == ',' || letter == '\n') operators = 0;
        if (std::string_view("+-*/&|?(").find(letter) != std::string_view::npos) ++operators;
        if (depth > max_depth || operators > max_operators) fail("{}:{}: this is nested too deeply", name, line);
    }
}

}  // namespace

std::vector<std::uint32_t> spirv_from_glsl(const CompileRequest& request) {
    [[maybe_unused]] static const bool is_initialized = glslang::InitializeProcess();
    const std::string& name = request.source.name;
    std::string text = request.source.text + "\n" + request.epilogue + "\n";
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    check_size(text, name);

    const EShLanguage language = language_of(request.stage);
    glslang::TShader shader(language);
    const std::array texts{text.c_str()};
    const std::array names{name.c_str()};
    const std::string prologue = request.prologue + "\n";
    shader.setStringsWithLengthsAndNames(texts.data(), nullptr, names.data(), 1);
    shader.setPreamble(prologue.c_str());
    // No SPIR-V environment is set: its rules would ask for locations, and refuse older GLSL such as gl_FragColor.
    constexpr EShMessages rules = EShMsgDefault;
    if (!shader.parse(GetDefaultResources(), default_version, ECoreProfile, false, false, rules)) {
        fail_with_log(shader.getInfoLog(), name);
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) fail_with_log(program.getInfoLog(), name);

    std::vector<std::uint32_t> words;
    spv::SpvBuildLogger logger;
    glslang::SpvOptions options{.generateDebugInfo = true};
    glslang::GlslangToSpv(*program.getIntermediate(language), words, &logger, &options);
    if (const std::string log = logger.getAllMessages(); log.find("Missing functionality") != std::string::npos) {
        fail("{}: the shader uses something that tondo lacks ({})", name, log.substr(0, log.find('\n')));
    }
    return words;
}

}  // namespace tondo::glsl
