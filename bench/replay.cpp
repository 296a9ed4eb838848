// Runs a script of draws through tondo's public pipeline: `tondo_replay LAPS < script`. steps_tondo.py writes the
// script, one command a line, with enumerations as their numbers. This prints how many milliseconds the compiler took,
// and then the fastest lap of the script's clears, draws and reads.

#include <chrono>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <sstream>
#include <utility>

#include "tondo/error.hpp"
#include "tondo/pipeline.hpp"

namespace {

using namespace tondo;

double milliseconds_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

class Line {
public:
    explicit Line(const std::string& text) : words_(text) {}

    template <class T = int>
    T next() {
        std::conditional_t<std::is_enum_v<T>, int, T> value{};
        if (!(words_ >> value)) throw Error("this line is too short: " + words_.str());
        return static_cast<T>(value);
    }
    /// Reads one word into each.
    template <class... T>
    void operator()(T&... values) {
        ((values = next<T>()), ...);
    }
    std::string word() { return next<std::string>(); }
    std::vector<double> rest() { return {std::istream_iterator<double>(words_), {}}; }
    /// Of the file that the next word names.
    std::string content() { return (std::ostringstream() << std::ifstream(word(), std::ios::binary).rdbuf()).str(); }

private:
    std::istringstream words_;
};

class Player {
public:
    void read(Line line) {
        const std::string command = line.word();
        if (!make_object(command, line) && !add_step(command, line) && !set_input(command, line))
            set_state(command, line);
    }
    void play() {
        for (const auto& step : steps_) step();
    }
    void save() const {
        std::ofstream("result", std::ios::binary)
            .write(reinterpret_cast<const char*>(result_.values.data()), std::ssize(result_.values));
    }
    double compile_milliseconds() const { return compile_milliseconds_; }

private:
    template <class T>
    static void fill(gl::Texture& texture, int face, const std::string& bytes) {
        Image<T> image(texture.size(), static_cast<int>(bytes.size() / sizeof(T) / texture.size().area()));
        bytes.copy(reinterpret_cast<char*>(image.values.data()), image.values.size() * sizeof(T));
        texture.write(image, face);
    }

    bool make_object(const std::string& command, Line& line) {
        if (command == "texture") {
            const Size size{line.next(), line.next()};
            const auto format = line.next<gl::Format>();
            textures_.push_back(line.next<bool>() ? gl::Texture::cube(size.width, format) : gl::Texture(size, format));
        } else if (command == "bytes" || command == "floats") {
            const int face = line.next();
            (command == "bytes" ? fill<std::uint8_t> : fill<float>)(textures_.back(), face, line.content());
        } else if (command == "program") {
            std::vector<ShaderSource> sources(line.next());
            for (ShaderSource& source : sources) source = ShaderSource::read(line.word());
            compile_milliseconds_ += milliseconds_of([&] {
                program_ = sources.size() == 2 ? std::make_shared<gl::Program>(sources[0], sources[1])
                                               : std::make_shared<gl::Program>(sources[0], sources[1], sources[2]);
            });
        } else {
            return false;
        }
        return true;
    }

    gl::Texture texture(Line& line) {
        const int index = line.next();
        return index == none ? gl::Texture() : textures_.at(index);
    }

    bool add_step(const std::string& command, Line& line) {
        if (command == "clear") {
            const Vec4f color{line.next<float>(), line.next<float>(), line.next<float>(), line.next<float>()};
            steps_.emplace_back([=, this, target = target_] { context_.clear(target, {.color = color}); });
        } else if (command == "draw") {
            line(draw_.primitives, draw_.count.emplace(), draw_.instances, draw_.cull, draw_.depth_test,
                 draw_.writes_depth);
            steps_.emplace_back([this, target = target_, program = program_, vertices = std::exchange(vertices_, {}),
                                 draw = std::exchange(draw_, {})] { context_.draw(target, *program, vertices, draw); });
        } else if (command == "read") {
            steps_.emplace_back([this, source = texture(line)] { source.read(result_); });
        } else {
            return false;
        }
        return true;
    }

    bool set_input(const std::string& command, Line& line) {
        if (command == "attribute") {
            gl::Attribute& attribute = vertices_.attributes.emplace_back();
            line(attribute.location, attribute.components, attribute.type, attribute.is_normalized, attribute.divisor);
            attribute.buffer = gl::BufferObject::of(line.content());
        } else if (command == "indices") {
            vertices_.indices = gl::BufferObject::of(line.content());
        } else if (command == "uniform" || command == "block") {
            const std::string name = line.word();
            command == "block" ? program_->bind_block(name, gl::BufferObject::of(line.content()))
                               : program_->set(name, line.rest());
        } else if (command == "sampler") {
            const std::string name = line.word();
            const gl::Texture bound = texture(line);
            gl::Sampler sampler;
            line(sampler.wrap_u, sampler.wrap_v, sampler.magnify, sampler.minify, sampler.mip);
            if (const std::vector<double> color = line.rest(); color.size() == 4) {
                sampler.border = convert<float>(Vec4d{color[0], color[1], color[2], color[3]});
            }
            program_->bind(name, bound, sampler);
        } else {
            return false;
        }
        return true;
    }

    void set_state(const std::string& command, Line& line) {
        if (command == "target") {
            target_ = {.depth = texture(line), .stencil = texture(line)};
            target_.colors.resize(line.next());
            for (gl::Texture& color : target_.colors) color = texture(line);
        } else if (command == "blend") {
            gl::BlendRule& rule = draw_.blend.emplace().color;
            line(rule.source, rule.target, rule.equation);
            draw_.blend->alpha = rule;
        } else if (command == "stencil") {
            gl::StencilTest& test = draw_.stencil;
            line(test.compare, test.on_fail, test.on_depth_fail, test.on_pass);
            test.reference = static_cast<std::uint8_t>(line.next());
        } else if (command == "viewport" || command == "scissor") {
            (command == "viewport" ? draw_.viewport : draw_.scissor) =
                gl::Rectangle{line.next(), line.next(), {line.next(), line.next()}};
        } else {
            throw Error("unknown command " + command);
        }
    }

    gl::Context context_;
    std::vector<gl::Texture> textures_;
    std::vector<std::function<void()>> steps_;
    Image<std::uint8_t> result_;
    double compile_milliseconds_ = 0;
    // Of the next draw.
    gl::Framebuffer target_;
    std::shared_ptr<gl::Program> program_;
    gl::VertexArray vertices_;
    gl::Draw draw_;
};

}  // namespace

int main(int count, char** arguments) try {
    Player player;
    for (std::string text; std::getline(std::cin, text);) player.read(Line(text));
    double fastest = std::numeric_limits<double>::infinity();
    for (int lap = count > 1 ? std::stoi(arguments[1]) : 1; lap > 0; --lap) {
        fastest = std::min(fastest, milliseconds_of([&] { player.play(); }));
    }
    player.save();
    std::cout << player.compile_milliseconds() << ' ' << fastest << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
