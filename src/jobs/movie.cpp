#include "jobs/movie.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <vector>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "render/words.hpp"

namespace tondo {
namespace {

/// Returns the number of an error, or 0. The child has a process group of its own, so that Ctrl-C leaves it to finish.
int spawn(std::string_view command, const std::array<int, 3>& streams, pid_t& child) {
    const std::vector<std::string_view> parts = split(command, " ");
    std::vector<std::string> words(parts.begin(), parts.end());
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    for (int stream = 0; stream < 3; ++stream) posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

Movie::Movie(std::filesystem::path path, Size size, double fps)
    : path_(std::move(path)),
      video_(memfd_create("video", MFD_CLOEXEC)),
      messages_(memfd_create("messages", MFD_CLOEXEC)) {
    // A socket, unlike a pipe, can be written without the risk of a signal.
    std::array<int, 2> ends{};
    if (!video_.is_open() || !messages_.is_open() ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail("{}: cannot start ffmpeg: {}", path_.string(), std::strerror(errno));
    }
    frames_ = Descriptor(ends[0]);
    const Descriptor input(ends[1]);
    // Players want even sides, 4:2:0 and a stated colour space.
    const std::string command = formatted(
        "ffmpeg -loglevel error -f rawvideo -pixel_format rgba -video_size {}x{} -framerate {} -i pipe:0 "
        "-vf scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p "
        "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -crf 18 -movflags +faststart -f mp4 -y "
        "/proc/self/fd/1",
        size.width, size.height, fps);
    if (const int error = spawn(command, {input.number(), video_.number(), messages_.number()}, encoder_); error != 0) {
        fail("{}: mp4 needs ffmpeg on the PATH: {}", path_.string(), std::strerror(error));
    }
}

Movie::~Movie() {
    if (encoder_ < 0) return;
    kill(encoder_, SIGKILL);
    waitpid(encoder_, nullptr, 0);
}

void Movie::write(std::span<const std::uint8_t> rgba) {
    while (!rgba.empty()) {
        const ssize_t sent = send(frames_.number(), rgba.data(), rgba.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) {
            finish_encoding();
            fail("{}: ffmpeg stopped reading", path_.string());
        }
        rgba = rgba.subspan(sent);
    }
}

void Movie::finish_encoding() {
    frames_.close();
    int status = -1;
    while (waitpid(encoder_, &status, 0) < 0 && errno == EINTR) {
    }
    encoder_ = -1;
    if (status != 0)
        fail("{}: ffmpeg failed: {}", path_.string(),
             join(split(as_text(read_file(messages_.path()).bytes), "\n"), " "));
}

void Movie::commit() {
    finish_encoding();
    write_file(path_, read_file(video_.path()).bytes);
}

}  // namespace tondo
