// tondo_serial_share MODEL [OPTION=VALUE...]: how much of a later frame cannot be divided among threads. This file
// stands in for the thread pool: it runs each loop on one thread, and times each of its jobs.

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "base/parallel.hpp"
#include "tondo/load.hpp"
#include "tondo/renderer.hpp"

namespace {

constexpr double cores = 64;

struct Clock {
    double real = 0;
    double in_loops = 0;
    double saved = 0;  ///< What `cores` would take off `real`.
};
Clock totals;

Clock now() {
    totals.real =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
    return totals;
}

Clock since(const Clock& start) {
    const Clock end = now();
    return {end.real - start.real, end.in_loops - start.in_loops, end.saved - start.saved};
}

}  // namespace

namespace tondo {

int thread_count() { return 1; }
void with_threads(int /*threads*/, const std::function<void()>& work) { work(); }
void lend_threads(const std::function<void()>& work) { work(); }

/// A loop takes its share of the cores, or its longest job if that is more.
void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& work) {
    const Clock start = now();
    double longest = 0;
    for (std::size_t index = 0; index < count; ++index) {
        const Clock job_start = now();
        work(index, 0);
        const Clock job = since(job_start);
        longest = std::max(longest, job.real - job.saved);
    }
    const double real = since(start).real;
    if (count > 1) totals.in_loops = start.in_loops + real;
    totals.saved = start.saved + real - std::max(longest, real / cores);
}

}  // namespace tondo

int main(int count, char** arguments) try {
    std::vector<tondo::Setting> settings;
    for (const std::string word : std::span(arguments, count).subspan(2))
        settings.push_back({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
    tondo::LoadedScene loaded = tondo::Loader({arguments[1]}, settings).load();
    tondo::Renderer renderer(std::move(loaded.scene), loaded.options);
    const tondo::Camera camera = renderer.cameras().front();
    tondo::Frame frame;
    double serial_share = 1;
    double speed_up = 0;
    for (int lap = 0; lap < 6; ++lap) {
        const Clock start = now();
        renderer.render(camera, frame, {.linear = false});
        const Clock time = since(start);
        serial_share = std::min(serial_share, 1 - time.in_loops / time.real);
        speed_up = std::max(speed_up, time.real / (time.real - time.saved));
    }
    std::printf("%g %g\n", serial_share, speed_up);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
