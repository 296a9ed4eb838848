#include "render/painter.hpp"

#include "base/parallel.hpp"
#include "image/bloom.hpp"
#include "image/blur.hpp"
#include "image/resample.hpp"
#include "prepare/modes.hpp"
#include "realtime/passes.hpp"
#include "render/frame_passes.hpp"
#include "render/timeline.hpp"
#include "vector/figure.hpp"

namespace tondo {
namespace {

/// Rays carry their own time; the rasteriser takes one pose after another.
std::span<const Pose> poses_to_prepare(const Moments& moments, const Options& options) {
    return traces_from_eye(options.mode) ? moments.poses : std::span(&moments.middle(), 1);
}

/// The size, and the camera, of the same view through fewer pixels.
std::pair<Size, Camera> thumbnail_of(Size size, Camera camera) {
    constexpr double longest_side = 128;
    const double scale = std::min(1.0, longest_side / std::max(size.width, size.height));
    if (auto* const lens = std::get_if<Intrinsics>(&camera.projection))
        *lens = {lens->fx * scale, lens->fy * scale, lens->cx * scale, lens->cy * scale};
    return {{static_cast<int>(std::ceil(size.width * scale)), static_cast<int>(std::ceil(size.height * scale))},
            camera};
}

/// `progress` runs from 0 to 1 over the exposure.
Camera camera_during(const Camera& camera, double progress) {
    if (camera.motion.size() < 2) return camera;
    const double place = progress * static_cast<double>(camera.motion.size() - 1);
    const Transform& a = camera.motion[static_cast<std::size_t>(place)];
    const Transform& b = camera.motion[static_cast<std::size_t>(place) + 1];
    return {Transform::between(a, b, place - std::floor(place)), camera.projection};
}

}  // namespace

Painter::Painter(const Scene& scene, const Options& options, Stats& stats)
    : scene_(scene),
      options_(options),
      stats_(stats),
      time_(start_time(options)),
      moments_(scene, time_, options.shutter),
      prepared_(scene, poses_to_prepare(moments_, options), options) {
    read_photograph();
    stats.counts["draws"] = prepared_.draws().size();
    for (const Draw& draw : prepared_.draws()) stats.counts["elements"] += draw.geometry->element_count();
}

void Painter::read_photograph() {
    const auto* const path = std::get_if<std::filesystem::path>(&options_.background);
    photograph_ = path != nullptr ? resample_to_cover(read_radiance(*path), options_.size) : Image<float>();
}

void Painter::update(const SceneChanges& changes) {
    const bool had_own_light = prepared_.has_own_light();
    moments_ = Moments(scene_, time_, options_.shutter);
    animated_bounds_.reset();
    pose(poses_to_prepare(moments_, options_), changes);
    if (had_own_light != prepared_.has_own_light()) exposures_.clear();
}

void Painter::reconfigure(const Options& before, bool changes_light) {
    if (start_time(before) != start_time(options_)) time_ = start_time(options_);
    if (before.size != options_.size || before.background != options_.background) read_photograph();
    if (!BakedLight::serves(before, options_)) baked_.reset();
    if (device_tracer_) device_tracer_->forget_pictures();
    if (changes_light) prepared_.forget_environment();
    rasterizer_.reconfigure();
}

void Painter::set_time(std::optional<double> time) {
    if (std::exchange(time_, time) == time || scene_.animations.empty()) return;
    moments_ = Moments(scene_, time, options_.shutter);
    pose(poses_to_prepare(moments_, options_));
}

void Painter::pose(std::span<const Pose> poses, const SceneChanges& changes) {
    const StageTimer timer(stats_, "pose");
    tracer_.reset();
    device_tracer_.reset();
    baked_.reset();
    ground_.reset();
    rasterizer_.forget_pose();
    prepared_.update(scene_, poses, options_, changes);
}

/// Under an animation it is the same floor at every moment, so that it does not follow a jump.
const Ground* Painter::ground() {
    if (!options_.ground || prepared_.bounds().empty()) return nullptr;
    if (ground_) return &*ground_;
    const StageTimer timer(stats_, "ground");
    const bool is_animated = time_ && !scene_.animations.empty();
    if (is_animated && !animated_bounds_) {
        constexpr int steps = 32;
        animated_bounds_.emplace();
        for (int step = 0; step <= steps; ++step)
            animated_bounds_->add(posed_bounds(scene_, pose_scene(scene_, duration_of(scene_) * step / steps)));
    }
    const Bounds& bounds = is_animated && !animated_bounds_->empty() ? *animated_bounds_ : prepared_.bounds();
    return &ground_.emplace(bounds, options_.world_up);
}

Extent Painter::extent() {
    return {prepared_.bounds(), [this, floor = ground()](const Vec3d& direction) {
                const double of_scene = prepared_.reach(direction, prepared_.bounds().center());
                return floor != nullptr ? std::max(of_scene, floor->reach(direction, prepared_.bounds().center()))
                                        : of_scene;
            }};
}

PathTracer& Painter::tracer() { return tracer_ ? *tracer_ : tracer_.emplace(prepared_, stats_); }

/// For work whose result is kept: what was cut short serves only the picture under way.
ProgressMonitor Painter::watched(const ProgressMonitor& monitor) {
    if (!monitor) return {};
    return [this, &monitor](double done) {
        const bool goes_on = monitor(done);
        was_cancelled_ |= !goes_on;
        return goes_on;
    };
}

BakedLight& Painter::baked_light(const ProgressMonitor& monitor) {
    if (baked_) return *baked_;
    const StageTimer timer(stats_, "radiosity");
    return baked_.emplace(prepared_, options_, stats_, watched(monitor));
}

Primitive Painter::solution(const Camera& camera, const ProgressMonitor& monitor) {
    const float factor = exposure(camera);
    return baked_light(monitor).mesh(factor);
}

Radiance Painter::trace(const Camera& camera, const Options& options, float exposure, const ProgressMonitor& monitor) {
    if (options_.device == Device::cpu) return tracer().render(camera, options, exposure, monitor);
    if (!device_tracer_) device_tracer_.emplace(prepared_, device_waves_, stats_);
    const bool is_expected = &options == &options_ && next_coming_ < coming_.size() && coming_[next_coming_] == camera;
    if (is_expected) ++next_coming_;
    return device_tracer_->render(camera, std::span(coming_).subspan(is_expected ? next_coming_ : coming_.size()),
                                  options, exposure, watched(monitor));
}

std::optional<float> Painter::new_exposure(const Camera& camera) {
    if (const auto* const stops = std::get_if<double>(&options_.exposure)) return static_cast<float>(std::exp2(*stops));
    const bool has_only_own_light = prepared_.environment().is_dark() && prepared_.has_own_light() &&
                                    std::ranges::all_of(prepared_.lights(), &PlacedLight::is_own) &&
                                    options_.shading != Shading::unlit;
    if (options_.exposure == ExposureChoice(ExposurePreset::unset) && !has_only_own_light) return 1;

    const auto [size, small] = thumbnail_of(options_.size, camera);
    if (traces_light(options_.mode)) {
        return meter_exposure(
            trace(small, {.size = size, .spp = 16, .bounces = options_.bounces, .adaptive = false, .denoise = false}, 1,
                  {})
                .color);
    }
    Frame probe;
    probe.linear.reshape(size, 4);
    rasterizer_.draw_color(View(small, size, prepared_.bounds()), 1, {}, probe);
    return meter_exposure(probe.linear);
}

std::optional<float> Painter::meter(const Camera& camera) {
    std::optional<float> factor = exposures_.find(options_);
    if (!factor) factor = new_exposure(camera);
    if (factor) exposures_.keep(options_, *factor);
    return factor;
}

std::vector<Image<float>> Painter::sample_share(const Camera& camera, const Share& share,
                                                const ProgressMonitor& monitor) {
    const float factor = exposure(camera);
    return cut_share(tracer().render(camera, options_, factor, monitor, share), share);
}

void Painter::take_shares(const Camera& camera, std::span<const std::vector<Image<float>>> shares) {
    joined_ = PathTracer::join(shares, options_, exposure(camera), stats_);
}

Image<std::uint8_t> Painter::whole_mask(const Camera& camera, std::uint32_t object) {
    Frame alone;
    alone.id.reshape(options_.size, 1);
    rasterizer_.draw_passes(View(camera, options_.size, prepared_.bounds()), alone, object);
    Image<std::uint8_t> mask(options_.size, 1);
    std::ranges::transform(alone.id.values, mask.values.begin(), [](std::uint32_t id) { return id != 0; });
    return mask;
}

Finish Painter::finish_for(const Camera& camera) {
    Finish finish{exposure(camera),
                  tone_curve_of(options_),
                  {.is_environment = options_.background == BackgroundChoice(BackgroundPreset::env),
                   .photograph = photograph_.empty() ? nullptr : &photograph_}};
    if (const auto* const color = std::get_if<Color>(&options_.background)) finish.backdrop.color = color->rgb;
    return finish;
}

Finish Painter::grounded(Finish finish, const View& view) {
    if (ground() != nullptr) {
        const StageTimer timer(stats_, "ground");
        finish.ground.emplace(ground_->seen(prepared_, view));
    }
    return finish;
}

std::string Painter::figure(const Camera& camera) {
    const View view(camera, options_.size, prepared_.bounds());
    return draw_figure(prepared_, view, options_, grounded(finish_for(camera), view), outline_width(options_),
                       rasterizer_, stats_);
}

void Painter::draw_light(const Camera& camera, const Finish& finish, Frame& frame, const ProgressMonitor& monitor) {
    const View view(camera, options_.size, prepared_.bounds());
    const Finish with_ground = grounded(finish, view);
    if (options_.mode == Mode::raster || options_.mode == Mode::vector) {
        rasterizer_.draw_color(view, options_.aa, with_ground, frame);
    } else if (options_.mode == Mode::radiosity) {
        baked_light(monitor).draw(view, options_.aa, with_ground, frame);
    } else {
        Radiance radiance =
            joined_ ? *std::exchange(joined_, std::nullopt) : trace(camera, options_, finish.exposure, monitor);
        finish_picture(SceneView(prepared_, view, 1), radiance.color, radiance.sky, with_ground, frame);
        for (std::size_t pass = 0; pass < options_.lpe.size(); ++pass) {
            Image<float>& image = frame.light_paths[options_.lpe[pass].name] = std::move(radiance.light_paths[pass]);
            for (std::size_t index = 0; index < image.values.size(); ++index)
                image.values[index] *= index % 4 == 3 ? 1 : finish.exposure;
        }
    }
    if (const float width = outline_width(options_); width > 0) rasterizer_.draw_outlines(view, width, frame.linear);
}

void Painter::draw_in_motion(const Camera& camera, const Finish& finish, Frame& frame) {
    const bool scene_moves = moments_.poses.size() > 1;
    std::ranges::fill(frame.linear.values, 0);
    subframe_.linear.reshape(options_.size, 4);
    for (int index = 0; index < options_.subframes; ++index) {
        const double progress = (index + 0.5) / options_.subframes;
        if (scene_moves) pose(std::array{pose_scene(scene_, time_.value_or(0) + (progress - 0.5) * options_.shutter)});
        draw_light(camera_during(camera, progress), finish, subframe_, {});
        // A running mean, so that what does not move stays exactly as it is.
        parallel_ranges(frame.linear.values.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
            const float share = 1 / to_float(index + 1);
            for (std::size_t at = begin; at < end; ++at)
                frame.linear.values[at] = mix(frame.linear.values[at], subframe_.linear.values[at], share);
        });
    }
    if (scene_moves) pose(poses_to_prepare(moments_, options_));
}

void Painter::paint_light(const Camera& camera, Frame& frame, const ProgressMonitor& monitor) {
    Finish finish = finish_for(camera);
    const bool is_in_motion = options_.mode == Mode::raster && (moments_.poses.size() > 1 || camera.motion.size() > 1);
    if (!is_in_motion && options_.bloom == 0 && !options_.blur && outline_width(options_) == 0 &&
        frame.bright.empty()) {
        return draw_light(camera, finish, frame, monitor);
    }

    // What needs a pixel's neighbours works on exposed light, before the tone curve and any background that is no
    // light.
    Image<float>& picture = unfinished_.linear;
    picture.reshape(options_.size, 4);
    const Finish as_light{.exposure = finish.exposure, .backdrop = {.is_environment = finish.backdrop.is_environment}};
    is_in_motion ? draw_in_motion(camera, as_light, unfinished_) : draw_light(camera, as_light, unfinished_, monitor);
    frame.light_paths = std::exchange(unfinished_.light_paths, {});

    const StageTimer timer(stats_, "post");
    const auto threshold = static_cast<float>(options_.bloom_threshold);
    if (!frame.bright.empty()) keep_bright(picture, threshold, frame.bright);
    if (options_.bloom > 0) add_bloom(picture, threshold, static_cast<float>(options_.bloom));
    if (options_.blur)
        (options_.blur->filter == PixelFilter::box ? box_blur : gaussian_blur)(picture, options_.blur->radius);
    finish.exposure = 1;
    finish_picture(SceneView(prepared_, View(camera, options_.size, prepared_.bounds()), 1), picture, {}, finish,
                   frame);
}

/// The rasteriser finds them soonest, and for triangles they are the same in every mode.
void Painter::draw_passes(const View& view, Frame& frame) {
    if (!traces_from_eye(options_.mode) || !PathTracer::sees_more(prepared_))
        return rasterizer_.draw_passes(view, frame);
    Frame from_depths{.occlusion = std::exchange(frame.occlusion, {})};
    if (!from_depths.occlusion.empty()) rasterizer_.draw_passes(view, from_depths);
    for_each_geometric_pass(frame,
                            [](Pass /*pass*/, auto& image, int /*channels*/) { std::ranges::fill(image.values, 0); });
    tracer().for_each_sight(view, options_,
                            [&](const auto&... points) { write_pass_points(view, {points...}, nullptr, frame); });
    frame.occlusion = std::move(from_depths.occlusion);
}

void Painter::paint(const Camera& camera, Frame& frame, const ProgressMonitor& monitor) {
    if (std::exchange(was_cancelled_, false)) {
        baked_.reset();
        if (device_tracer_) device_tracer_->forget_pictures();
    }
    const View view(camera, options_.size, prepared_.bounds());
    frame.light_paths.clear();
    if (!frame.color.empty() || !frame.linear.empty() || !frame.bright.empty() || !options_.lpe.empty())
        paint_light(camera, frame, monitor);

    bool wants_geometry = false;
    for_each_geometric_pass(
        frame, [&](Pass /*pass*/, const auto& image, int /*channels*/) { wants_geometry |= !image.empty(); });
    if (wants_geometry) draw_passes(view, frame);
}

}  // namespace tondo
