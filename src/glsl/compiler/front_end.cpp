#include "glsl/compiler/front_end.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>

#include "base/fail.hpp"
#include "base/files.hpp"

namespace tondo::glsl {
namespace {

constexpr int default_version = 330;
constexpr std::size_t max_source_bytes = std::size_t{1} << 20;
constexpr int max_messages = 3;

EShLanguage language_of(Stage stage) {
    return stage == Stage::vertex ? EShLangVertex : stage == Stage::geometry ? EShLangGeometry : EShLangFragment;
}

void erase_all(std::string& text, std::string_view part) {
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
        text.erase(at, part.size());
    }
}

/// glslang's errors as "file:line: message". It lists them as "ERROR: file:line: message".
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
        if (count++ > 0) messages += "; ";
        if (!line.starts_with(name + ":")) messages += name + ": ";
        messages += line;
    }
    throw Error(messages.empty() ? name + ": the shader does not compile" : messages);
}

/// Deeper nesting would overflow the stack of the compiler, which recurses over the syntax tree.
void check_nesting(std::string_view preprocessed, const std::string& name) {
    constexpr int max_depth = 200;
    constexpr int max_operators = 3000;
    int depth = 0;
    int operators = 0;
    for (const char letter : preprocessed) {
        if (letter == '{') ++depth;
        if (letter == '}') --depth;
        if (letter == ';' || letter == ',') operators = 0;
        if (std::string_view("+-*/%&|^<>=?([.").find(letter) != std::string_view::npos) ++operators;
        if (depth > max_depth || operators > max_operators)
            fail("{}: a block or expression is nested too deeply", name);
    }
}

/// glslang's view of a request, which must outlive it.
class Unit {
public:
    glslang::TShader shader;

    explicit Unit(const CompileRequest& request)
        : shader(language_of(request.stage)),
          text_(std::string(as_text(bytes_of(request.source.text))) + "\n" + request.epilogue + "\n"),
          prologue_(request.prologue + "\n"),
          texts_{text_.c_str()},
          names_{request.source.name.c_str()} {
        shader.setStringsWithLengthsAndNames(texts_.data(), nullptr, names_.data(), 1);
        shader.setPreamble(prologue_.c_str());
    }

private:
    static std::span<const std::uint8_t> bytes_of(const std::string& text) {
        return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
    }

    std::string text_, prologue_;
    std::array<const char*, 1> texts_, names_;
};

}  // namespace

std::vector<std::uint32_t> spirv_from_glsl(const CompileRequest& request) {
    [[maybe_unused]] static const bool is_initialized = glslang::InitializeProcess();
    const auto& [text, name] = request.source;
    if (text.size() > max_source_bytes) fail("{}: a shader may have at most {} bytes", name, max_source_bytes);
    if (text.find('\0') != std::string::npos) fail("{}: this is not text in ASCII or UTF-8", name);

    // No SPIR-V environment is set: its rules would ask for locations, and refuse older GLSL such as gl_FragColor.
    constexpr EShMessages rules = EShMsgDefault;
    std::string preprocessed;
    glslang::TShader::ForbidIncluder no_includes;
    Unit(request).shader.preprocess(GetDefaultResources(), default_version, ECoreProfile, false, false, rules,
                                    &preprocessed, no_includes);
    check_nesting(preprocessed, name);

    Unit unit(request);
    glslang::TShader& shader = unit.shader;
    if (!shader.parse(GetDefaultResources(), default_version, ECoreProfile, false, false, rules)) {
        fail_with_log(shader.getInfoLog(), name);
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) fail_with_log(program.getInfoLog(), name);

    std::vector<std::uint32_t> words;
    spv::SpvBuildLogger logger;
    glslang::SpvOptions options{.generateDebugInfo = true};
    glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), words, &logger, &options);
    if (logger.getAllMessages().find("Missing functionality") != std::string::npos) {
        fail("{}: the shader calls a built-in function that tondo lacks, such as noise1 to noise4 or ftransform", name);
    }
    return words;
}

}  // namespace tondo::glsl
