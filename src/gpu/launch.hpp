#pragma once

// What the host tells a device, as plain data.

#include "gpu/wide_tree.hpp"
#include "trace/film_data.hpp"
#include "trace/lens.hpp"

namespace tondo::gpu {

/// Each runs once for every index below `Launch::count`, in any order.
enum class Stage : std::uint8_t {
    start,          ///< Makes the camera's paths.
    trace,          ///< Finds the triangles that the paths hit,
    trace_strokes,  ///< and the points and lines.
    sort,           ///< Ends the paths that miss, and lists the rest by their materials.
    shade_plain,    ///< These two take a step along each path of their list.
    shade_layered,
    connect,  ///< Traces one light's shadow rays.
    walk,     ///< Follows the paths that have dived until they come out.
    deliver,  ///< Adds each pixel's samples to the film.
    close,    ///< Finds each block's noise.
};

struct alignas(16) Row {
    std::array<float, 4> words;
};

/// Records in planes of four words, so that the threads of a warp read side by side.
struct Planes {
    Row* rows = nullptr;
    std::size_t capacity = 0;

    template <class Record>
    TONDO_KERNEL Record read(int index, int plane = 0) const {
        std::array<Row, sizeof(Record) / sizeof(Row)> found;
        for (std::size_t row = 0; row < found.size(); ++row) found[row] = rows[(plane + row) * capacity + index];
        return std::bit_cast<Record>(found);
    }
    template <class Record>
    TONDO_KERNEL void write(int index, const Record& record, int plane = 0) const {
        const auto given = std::bit_cast<std::array<Row, sizeof(Record) / sizeof(Row)>>(record);
        for (std::size_t row = 0; row < given.size(); ++row) rows[(plane + row) * capacity + index] = given[row];
    }
};

/// The planes of a queue of paths.
enum PathPlane : std::uint8_t { path_occasion = 2, path_hit = 6, path_media = 7, path_color = 8, path_planes = 9 };
/// Those of a queue of shadow rays.
enum ShadowPlane : std::uint8_t { shadow_light = 2, shadow_end = 3, shadow_specular = 4, shadow_planes = 5 };

struct PathQueue {
    Planes planes;
    std::int32_t* parts = nullptr;  ///< That each has hit.
};

/// The lengths of the queues, as indices into `Launch::counts`. Each light's shadow rays follow.
enum Counter : std::uint8_t { next_count, plain_count, layered_count, dive_count, first_shadow_count };

/// How much of the materials a scene's rays must read on their way. Each level costs a traversal more registers.
enum class Reading : std::uint8_t { nothing, maps, thin_glass };

struct DeviceView {
    LensData lens;
    StrokeSizes strokes;
};

struct Launch {
    TraceData scene;
    WideTree triangles, strokes;
    Reading reading = Reading::nothing;

    // The pictures.
    const DeviceView* views = nullptr;
    int view_blocks = 0;  ///< In each.
    Vec2<int> center_pixel{};
    std::int32_t seed = 0;
    float exposure = 1;
    bool shows_sky = false;
    int passes = 0;  ///< Of light paths.
    FilmBlock* blocks = nullptr;
    FilmPixel* pixels = nullptr;
    FilmGuides* guides = nullptr;  ///< Null if there are none.
    Vec3f* light_paths = nullptr;

    // The wave. Slot i is a sample of the pixel at i / `samples` in its blocks.
    const int* wave_blocks = nullptr;
    int samples = 0;
    Planes slots;  ///< The radiance and coverage, the sky, two for the guides, and one for each pass.
    PathQueue paths, next, dives;
    std::int32_t* plain = nullptr;
    std::int32_t* layered = nullptr;
    Planes
        shadows;  ///< `shadow_planes` for each light. A slot has one ray at most in each queue, so no sum needs a lock.
    std::int32_t* counts = nullptr;

    int step = 0;
    int light = 0;  ///< The suns, then the sky, then the tree.
    int count = 0;

    static constexpr int sky_plane = 1;
    static constexpr int guide_plane = 2;
    static constexpr int pass_plane = 4;
};

/// What a module offers. Each function returns null, or else what went wrong.
struct DeviceCalls {
    std::size_t launch_size;  ///< A check that it was built from the same source.
    const char* (*open)();
    const char* (*free_memory)(std::size_t* bytes);
    const char* (*allocate)(void** memory, std::size_t bytes);
    const char* (*release)(void* memory);
    const char* (*clear)(void* memory, std::size_t bytes);
    /// In either direction, after all earlier work.
    const char* (*copy)(void* to, const void* from, std::size_t bytes);
    /// `scratch` is a word of the device's memory.
    const char* (*run)(Stage stage, const Launch* launch, std::int32_t* scratch);
};

}  // namespace tondo::gpu

extern "C" [[gnu::visibility("default")]] const tondo::gpu::DeviceCalls* tondo_device_calls();
