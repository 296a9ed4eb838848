#include "studio.hpp"

#include <cstdio>
#include <utility>

#include "tondo/error.hpp"
#include "tondo/preview.hpp"
#include "tondo/text.hpp"

namespace tondo::viewer {
namespace {

constexpr std::chrono::milliseconds watching_interval{150};

/// Thrown from the monitor, since a picture that is no longer wanted need not be finished or denoised.
struct Outdated : std::exception {};

}  // namespace

void report(const std::string& message) { std::fprintf(stderr, "tondo: %s\n", inert(message).c_str()); }

Studio::Studio(std::vector<std::filesystem::path> inputs, std::vector<Setting> settings, std::function<void()> announce)
    : inputs_(std::move(inputs)), settings_(std::move(settings)), announce_(std::move(announce)) {
    load();
    thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

void Studio::load() {
    subject_ = std::make_unique<Subject>(inputs_, settings_, watch_);
    for (const std::string& warning : subject_->warnings()) report("warning: " + warning);
}

Options Studio::options() {
    is_outdated_ = true;
    const std::scoped_lock lock(subject_lock_);
    return subject_->options();
}

std::pair<Camera, Vec3d> Studio::first_camera_and_center(Size size) {
    is_outdated_ = true;
    const std::scoped_lock lock(subject_lock_);
    return {subject_->first_camera(size), subject_->center()};
}

void Studio::request(const Request& request) {
    const std::scoped_lock lock(mail_lock_);
    request_ = request;
    is_outdated_ = true;
    wakes_.notify_one();
}

std::unique_ptr<Picture> Studio::take_picture() {
    const std::scoped_lock lock(mail_lock_);
    return std::move(picture_);
}

bool Studio::notices_change() {
    if (const auto now = std::chrono::steady_clock::now(); now - last_watched_ >= watching_interval) {
        last_watched_ = now;
        is_stale_ |= watch_.has_settled_change();
    }
    return is_stale_;
}

void Studio::work(const std::stop_token& stop) {
    std::optional<Request> current;
    std::string last_error;  // A drag would repeat it.
    while (!stop.stop_requested()) {
        std::unique_lock mail(mail_lock_);
        const bool is_new = wakes_.wait_for(mail, stop, watching_interval, [&] { return request_.has_value(); });
        if (is_new) {
            current = std::exchange(request_, std::nullopt);
            is_outdated_ = false;
        }
        mail.unlock();

        const std::scoped_lock lock(subject_lock_);
        const bool reloads = notices_change();
        try {
            // If it fails, the scene stays as it was.
            if (std::exchange(is_stale_, false)) load();
        } catch (const std::exception& error) {
            report(error.what());
        }
        try {
            if (current && (is_new || reloads)) draw(*current, stop);
        } catch (const Outdated&) {
            continue;
        } catch (const std::exception& error) {
            if (std::exchange(last_error, error.what()) != error.what() || reloads) report(error.what());
        }
    }
}

void Studio::draw(const Request& request, const std::stop_token& stop) {
    const bool is_built_in = std::holds_alternative<Pass>(request.pass);
    publish(subject_->rasterize(request), is_built_in ? request.pass : Pass::color, "raster");
    if (!request.traces) return;
    const ProgressMonitor monitor = [&](double /*done*/) {
        if (is_outdated_ || stop.stop_requested() || notices_change()) throw Outdated();
        return true;
    };
    for (const std::optional<int> samples : subject_->refinements()) {
        monitor(0);
        publish(subject_->trace(request, samples, monitor), request.pass,
                samples ? "traced, " + std::to_string(*samples) + " spp" : "traced");
    }
}

void Studio::publish(Frame frame, const PassChoice& pass, std::string quality) {
    auto picture = std::make_unique<Picture>(preview(frame, pass, subject_->options()), Frame(), subject_->options(),
                                             subject_->files_read(), subject_->is_metered(), subject_->duration(), pass,
                                             std::move(quality));
    picture->frame = std::move(frame);
    const std::scoped_lock lock(mail_lock_);
    picture_ = std::move(picture);
    announce_();
}

}  // namespace tondo::viewer
