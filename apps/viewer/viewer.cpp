#include "viewer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <format>
#include <utility>

#include "tondo/error.hpp"
#include "tondo/render_job.hpp"
#include "tondo/settings.hpp"

namespace tondo::viewer {
namespace {

void announce_picture() {
    SDL_Event event{.type = SDL_EVENT_USER};
    SDL_PushEvent(&event);
}

/// The default picture is taller than many screens.
Size window_size(const Options& options, std::span<const Setting> settings) {
    const bool is_given = options.size != Options().size || std::ranges::count(settings, "size", &Setting::name) > 0;
    return is_given ? options.size : Size{1024, 768};
}

/// They are no error, so that a command of `render` can be looked at by changing its verb.
void warn_of_idle(std::span<const Setting> settings) {
    constexpr std::array names{"id_names", "transforms", "save_mesh", "stats", "timeout"};
    for (const OptionInfo& option : describe_options()) {
        const bool is_idle =
            option.group == "Workers" || option.group == "Batch" || std::ranges::count(names, option.name) > 0;
        if (is_idle && std::ranges::count(settings, option.name, &Setting::name) > 0)
            report("warning: " + option.flag + " does nothing in the viewer");
    }
}

std::string value_of(const Options& options, std::string_view name, std::string otherwise = {}) {
    for (const Setting& setting : settings_of(options)) {
        if (setting.name == name) return setting.value;
    }
    return otherwise;
}

}  // namespace

Viewer::Viewer(std::vector<std::filesystem::path> inputs, const std::vector<Setting>& settings)
    : studio_(std::move(inputs), settings, announce_picture), window_(window_size(options_, settings)) {
    warn_of_idle(settings);
}

Orbit Viewer::framed() {
    const auto [camera, center] = studio_.first_camera_and_center(window_.size());
    return {camera, center, normalize(options_.up.value_or(direction_of(options_.world_up)))};
}

void Viewer::run() {
    for (bool needs_picture = true; is_open_;) {
        if (needs_picture) studio_.request({orbit_.camera(), window_.size(), time_, pass_, traces_ && !playing_since_});
        SDL_Event event;
        if (!SDL_WaitEvent(&event)) throw Error(SDL_GetError());
        needs_picture = handle(event);
        while (SDL_PollEvent(&event)) needs_picture |= handle(event);
    }
}

bool Viewer::handle(const SDL_Event& event) {
    switch (event.type) {
        case SDL_EVENT_QUIT:
            is_open_ = false;
            return false;
        case SDL_EVENT_USER:
            show_new_picture();
            if (playing_since_) step(0);
            return playing_since_.has_value();
        case SDL_EVENT_WINDOW_EXPOSED:
            if (picture_) window_.show(picture_->rgba);
            return false;
        case SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED:
            return true;
        case SDL_EVENT_KEY_DOWN:
            return press(event.key.key);
        case SDL_EVENT_MOUSE_WHEEL:
            orbit_.zoom(event.wheel.y);
            return true;
        case SDL_EVENT_MOUSE_MOTION: {
            if (event.motion.state == 0) return false;
            const Vec2d drag = Vec2d{event.motion.xrel, event.motion.yrel} * window_.density();
            const bool turns = event.motion.state == SDL_BUTTON_LMASK && (SDL_GetModState() & SDL_KMOD_SHIFT) == 0;
            turns ? orbit_.turn(drag, window_.size()) : orbit_.pan(drag, window_.size());
            return true;
        }
        default:
            return false;
    }
}

bool Viewer::press(SDL_Keycode key) {
    switch (key) {
        case SDLK_R:
            traces_ = !traces_;
            return true;
        case SDLK_P:
            choose_pass((SDL_GetModState() & SDL_KMOD_SHIFT) == 0 ? 1 : -1);
            return true;
        case SDLK_F:
            orbit_ = framed();
            return true;
        case SDLK_SPACE:
            playing_since_ =
                playing_since_ || !picture_ || picture_->duration == 0 ? std::nullopt : std::optional(Clock::now());
            return true;
        case SDLK_COMMA:
        case SDLK_PERIOD:
            playing_since_.reset();
            step(key == SDLK_COMMA ? -1 : 1);
            return true;
        case SDLK_C:
            print_flags();
            return false;
        case SDLK_S:
            save();
            return false;
        default:
            is_open_ = key != SDLK_Q && key != SDLK_ESCAPE && is_open_;
            return false;
    }
}

/// And by as long as it has played.
void Viewer::step(int frames) {
    if (!picture_ || picture_->duration == 0) return;
    double time = time_.value_or(0) + frames / options_.fps.value_or(30);
    if (playing_since_) {
        const Clock::time_point now = Clock::now();
        time += std::chrono::duration<double>(now - *std::exchange(playing_since_, now)).count();
    }
    time_ = std::round((time - picture_->duration * std::floor(time / picture_->duration)) * 1e6) / 1e6;
}

void Viewer::choose_pass(int steps) {
    std::vector<PassChoice> passes{Pass::color,    Pass::depth,    Pass::normal,    Pass::camera_normal,
                                   Pass::albedo,   Pass::id,       Pass::uv,        Pass::roughness,
                                   Pass::metallic, Pass::emission, Pass::occlusion, Pass::position};
    for (const PassChoice& pass : options_.pass) {
        if (std::ranges::count(passes, pass) == 0) passes.push_back(pass);
    }
    for (const LightPathPass& pass : options_.lpe) {
        if (std::ranges::count(passes, PassChoice(pass.name)) == 0) passes.emplace_back(pass.name);
    }
    const std::ptrdiff_t now = std::ranges::find(passes, pass_) - passes.begin();
    pass_ = passes[(now + steps + std::ssize(passes)) % std::ssize(passes)];
}

Options Viewer::shown_options() const {
    return {.size = window_.size(),
            .pass = {traces_ || std::holds_alternative<Pass>(pass_) ? pass_ : Pass::color},
            .time = time_,
            .mode = !traces_                  ? Mode::raster
                    : asks_for_rays(options_) ? options_.mode
                                              : Mode::path};
}

void Viewer::show_new_picture() {
    std::unique_ptr<Picture> picture = studio_.take_picture();
    if (!picture) return;
    picture_ = std::move(picture);
    options_ = picture_->options;
    window_.show(picture_->rgba);
    const std::string moment = time_ ? std::format(" | {:.2f} s", *time_) : "";
    window_.set_title(std::format("tondo | {} | {} | {}{}", options_.model_name,
                                  value_of({.pass = {picture_->pass}}, "pass", "color"), picture_->quality, moment));
}

void Viewer::print_flags() const {
    std::string flags = orbit_.flags();
    Options shown = shown_options();
    if (shown.mode == Mode::path) shown.spp = options_.spp.value_or(default_samples);
    if (picture_ && picture_->is_metered) shown.exposure = options_.exposure;
    for (const Setting& setting : settings_of(shown)) flags += " --" + setting.name + ' ' + setting.value;
    // Defaults are left out, but for those that a scene file may have changed.
    if (shown.mode == Mode::raster && options_.mode != Mode::raster) flags += " --mode raster";
    if (shown.pass == Options().pass && options_.pass != shown.pass) flags += " --pass color";
    std::puts(flags.c_str());
    std::fflush(stdout);
}

void Viewer::save() {
    if (options_.output.empty()) return report("to save pictures, start the viewer with -o FILE");
    if (!picture_) return;
    try {
        const std::filesystem::path path = output_path(options_, saves_, picture_->pass);
        check_is_no_input(path, picture_->inputs);
        picture_->frame.save(path, picture_->pass, options_);
        ++saves_;
        report("saved " + path.string());
    } catch (const Error& error) {
        report(error.what());
    }
}

}  // namespace tondo::viewer
