#include "render/shaders/user_shaders.hpp"

#include <set>

#include "base/fail.hpp"
#include "image/resample.hpp"
#include "math/srgb.hpp"
#include "prepare/environment.hpp"
#include "render/frame_passes.hpp"
#include "render/mode_check.hpp"
#include "render/names.hpp"
#include "render/shaders/scene_program.hpp"
#include "render/words.hpp"

namespace tondo {
namespace {

/// The geometric passes that a post-processing shader may read, by their names.
constexpr std::array readable_passes{std::pair{Pass::depth, &Frame::depth}, std::pair{Pass::distance, &Frame::distance},
                                     std::pair{Pass::normal, &Frame::normal},
                                     std::pair{Pass::position, &Frame::position},
                                     std::pair{Pass::albedo, &Frame::albedo}};

bool is_asked_for(const Options& options, Pass pass) {
    return std::ranges::count(chosen_passes(options), PassChoice(pass)) > 0;
}

float encoded(float linear) { return static_cast<float>(exact_srgb_from_linear(linear)); }

/// From the depth buffer to distances along the view axis, with 0 where nothing was drawn.
void linearize(Image<float>& depths, const ShaderCamera& camera) {
    const auto near = static_cast<float>(camera.near);
    const auto far = static_cast<float>(camera.far);
    for (float& depth : depths.values) {
        depth = depth == 1               ? 0
                : camera.is_orthographic ? mix(near, far, depth)
                                         : near * far / mix(near, far, 1 - depth);
    }
}

class ShaderChain final : public UserShaders {
public:
    ShaderChain(const Scene& scene, const Pose& pose, const Bounds& bounds, const Options& options)
        : options_(options), bounds_(bounds), inputs_(options) {
        if (draws_scene(options)) {
            scene_.emplace(scene, pose, options, inputs_);
            inputs_.give_options(context_, scene_->program());
            scene_targets_ = add_targets(scene_->program());
            scene_targets_.depth = gl::Texture(options.size, gl::Format::depth32f);
            read_background();
        } else {
            given_["color"] = named_["color"] = gl::Texture(options.size, gl::Format::rgba8);
        }
        named_["original"] = named_["color"];
        if (scene_) named_["linear"] = named_["color"];
        for (const std::filesystem::path& path : options.post) add_post(ShaderSource::read(path));
        inputs_.check_all_given();
    }

    void set_moment(const Pose& pose, const Bounds& bounds, std::optional<double> time) override {
        bounds_ = bounds;
        inputs_.set_time(time);
        if (scene_) scene_->set_pose(pose);
    }

    bool needs(Pass pass) const override {
        if (pass == Pass::color) return !scene_;
        return is_asked_for(options_, pass) || (given_.contains(name_of(pass)) && !(scene_ && pass == Pass::depth));
    }
    ColorForms needed_forms() const override { return {.linear = given_.contains("linear")}; }

    void apply(const Camera& camera, Frame& frame, ColorForms forms) override {
        const ShaderCamera seen(camera, options_.size, bounds_);
        // Where nothing reads the last target as floats, bytes are quicker to write.
        gl::Framebuffer& last = posts_.empty() ? scene_targets_ : posts_.back().targets;
        const gl::Format format = forms.linear ? gl::Format::rgba32f : gl::Format::rgba8;
        if (last.colors[0].format() != format) last.colors[0] = gl::Texture(options_.size, format);

        if (scene_) draw_scene(seen);
        upload(frame, seen);
        for (Post& post : posts_) {
            if (post.program.state().fragment().shader->discards) context_.clear(post.targets);
            inputs_.offer_frame(post.program, seen);
            draw_full_screen(context_, post.targets, post.program);
        }
        frame.color.reshape({}, 4);
        frame.linear.reshape({}, 4);
        if (forms.display) last.colors[0].read(frame.color);
        if (forms.linear) last.colors[0].read(frame.linear);
    }

private:
    struct Post {
        gl::Program program;
        gl::Framebuffer targets;
    };

    /// Later shaders read each output by its name, and that of location 0 also as "color".
    gl::Framebuffer add_targets(const gl::Program& program) {
        gl::Framebuffer targets{.colors = std::vector<gl::Texture>(gl::max_color_targets)};
        for (const gl::ColorOutput& output : program.state().outputs) {
            named_[output.name] = targets.colors[output.location] =
                gl::Texture(options_.size, output.is_integer ? gl::Format::rgba32i : gl::Format::rgba32f);
        }
        if (!targets.colors[0])
            fail("{}: the shader writes no colour to location 0", program.state().fragment().shader->name);
        named_["color"] = targets.colors[0];
        return targets;
    }

    /// Empty if nothing has that name.
    gl::Texture find_texture(const std::string& name) {
        if (named_.contains(name)) return named_[name];
        const auto is_named = [&](const auto& readable) { return name_of(readable.first) == name; };
        if (name != "linear" && std::ranges::none_of(readable_passes, is_named)) return {};
        const bool is_length = name == "depth" || name == "distance";
        return given_[name] = named_[name] =
                   gl::Texture(options_.size, is_length ? gl::Format::r32f : gl::Format::rgba32f);
    }

    [[noreturn]] void refuse_sampler(const glsl::Shader& shader, const std::string& name) const {
        std::set<std::string_view> known{"linear"};
        for (const auto& [known_name, texture] : named_) known.insert(known_name);
        for (const auto& [pass, image] : readable_passes) known.insert(name_of(pass));
        fail("{}: the sampler '{}' has no texture: give it one with --texture, or call it one of: {}", shader.name,
             name, join(std::vector(known.begin(), known.end()), ", "));
    }

    void add_post(const ShaderSource& source) {
        gl::Program program(full_screen_vertex_shader(source), source);
        inputs_.give_options(context_, program);
        inputs_.offer(program, "pass_index", {static_cast<double>(posts_.size())});
        const glsl::Shader& shader = *program.state().fragment().shader;
        const gl::Sampler sampler{Wrap::clamp, Wrap::clamp, Filter::linear, Filter::linear,
                                  shader.chooses_levels ? MipFilter::linear : MipFilter::off};
        std::vector<std::string> names;
        for (const glsl::Port& port : shader.uniforms) {
            if (port.scalar == glsl::Scalar::sampler && port.is_used && !inputs_.is_option(port.name)) {
                names.push_back(port.name);
            }
        }
        for (const std::string& name : names) {
            const gl::Texture texture = find_texture(name);
            if (!texture && names.size() > 1) refuse_sampler(shader, name);
            program.bind(name, texture ? texture : named_["color"], sampler);
        }
        gl::Framebuffer targets = add_targets(program);
        posts_.push_back({std::move(program), std::move(targets)});
    }

    /// Shaders write colours as a picture holds them, so the background is encoded likewise.
    void read_background() {
        if (options_.background == BackgroundChoice(BackgroundPreset::env)) {
            throw UsageError("--background env is not drawn behind --vertex, --geometry or --fragment");
        }
        if (const auto* const color = std::get_if<Color>(&options_.background)) {
            background_ = {encoded(color->rgb.x), encoded(color->rgb.y), encoded(color->rgb.z), 1};
        } else if (const auto* const path = std::get_if<std::filesystem::path>(&options_.background)) {
            photograph_ = resample_to_cover(read_radiance(*path), options_.size);
            for (float& value : photograph_.values) value = encoded(value);
        }
    }

    void draw_scene(const ShaderCamera& camera) {
        gl::Framebuffer others = scene_targets_;
        others.colors[0] = {};
        context_.clear(others);
        if (photograph_.empty()) {
            context_.clear({.colors = {scene_targets_.colors[0]}}, {.color = background_});
        } else {
            scene_targets_.colors[0].write(photograph_);
        }
        scene_->draw(context_, scene_targets_, camera);
    }

    void upload(Frame& frame, const ShaderCamera& camera) {
        if (given_.contains("color")) given_["color"].write(frame.color);
        if (given_.contains("linear")) given_["linear"].write(frame.linear);
        for (const auto& [pass, image] : readable_passes) {
            const auto texture = given_.find(name_of(pass));
            if (texture == given_.end()) continue;
            const bool is_own = scene_ && pass == Pass::depth;
            if (is_own) {
                scene_targets_.depth.read(own_depth_);
                linearize(own_depth_, camera);
            }
            texture->second.write(is_own ? own_depth_ : frame.*image);
            if (!is_asked_for(options_, pass)) (frame.*image).reshape({}, 0);
        }
    }

    Options options_;
    Bounds bounds_;
    gl::Context context_;
    ShaderInputs inputs_;
    std::optional<SceneProgram> scene_;
    gl::Framebuffer scene_targets_;
    Vec4f background_{};
    Image<float> photograph_, own_depth_;
    std::vector<Post> posts_;
    std::map<std::string, gl::Texture> named_;               ///< What the next pass may read.
    std::map<std::string, gl::Texture, std::less<>> given_;  ///< What is filled from the frame.
};

}  // namespace

std::unique_ptr<UserShaders> UserShaders::make(const Scene& scene, const Pose& pose, const Bounds& bounds,
                                               const Options& options) {
    if (!draws_scene(options) && options.post.empty()) {
        ShaderInputs(options).check_all_given();
        return nullptr;
    }
    if (!is_asked_for(options, Pass::color)) {
        throw UsageError("shaders change only the color pass, and --pass leaves it out");
    }
    if (draws_scene(options) && options.mode != Mode::raster) {
        throw UsageError("--vertex, --geometry and --fragment need --mode raster; --post works in any mode");
    }
    return std::make_unique<ShaderChain>(scene, pose, bounds, options);
}

}  // namespace tondo
