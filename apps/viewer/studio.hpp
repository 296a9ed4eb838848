#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "subject.hpp"

namespace tondo::viewer {

struct Picture {
    Image<std::uint8_t> rgba;
    Frame frame;
    Options options;  ///< The subject's, which a reload may change.
    std::vector<std::filesystem::path> inputs;
    bool is_metered = false;
    double duration = 0;
    PassChoice pass;
    std::string quality;  ///< In words.
};

/// Writes a line to standard error.
void report(const std::string& message);

/// Renders on a thread of its own, so that the window always answers. It refines the last request until another comes,
/// and reloads when a file changes.
class Studio {
public:
    /// Loads the scene, or throws `Error`. `announce` is called, on the other thread, when there is a new picture.
    Studio(std::vector<std::filesystem::path> inputs, std::vector<Setting> settings, std::function<void()> announce);

    /// These wait for the picture under way to be given up.
    Options options();
    std::pair<Camera, Vec3d> first_camera_and_center(Size size);

    void request(const Request& request);
    /// Null if there is none since the last call.
    std::unique_ptr<Picture> take_picture();

private:
    void work(const std::stop_token& stop);
    void load();
    void draw(const Request& request, const std::stop_token& stop);
    bool notices_change();
    void publish(Frame frame, const PassChoice& pass, std::string quality);

    std::vector<std::filesystem::path> inputs_;
    std::vector<Setting> settings_;
    std::function<void()> announce_;

    std::mutex subject_lock_;  ///< Guards the next four.
    FileWatch watch_;
    std::chrono::steady_clock::time_point last_watched_;
    bool is_stale_ = false;
    std::unique_ptr<Subject> subject_;

    std::mutex mail_lock_;  ///< Guards the next two.
    std::optional<Request> request_;
    std::unique_ptr<Picture> picture_;
    std::atomic<bool> is_outdated_ = false;
    std::condition_variable_any wakes_;
    std::jthread thread_;
};

}  // namespace tondo::viewer
