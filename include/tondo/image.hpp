#pragma once

#include <cstddef>

#include "tondo/memory.hpp"

namespace tondo {

struct Size {
    int width = 0;
    int height = 0;

    std::size_t area() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    bool operator==(const Size&) const = default;
};

/// Pixels with interleaved channels, row by row from the top, without padding.
template <class T>
struct Image {
    Size size;
    int channels = 0;
    Buffer<T> values;

    Image() = default;
    /// The values are left uninitialised.
    Image(Size new_size, int new_channels) { reshape(new_size, new_channels); }

    /// Keeps the memory if it is large enough. The values are unspecified afterwards.
    void reshape(Size new_size, int new_channels) {
        values.resize(new_size.area() * static_cast<std::size_t>(new_channels));
        size = new_size;
        channels = new_channels;
    }
    bool empty() const { return values.empty(); }
    T* at(int x, int y) { return values.data() + offset(x, y); }
    const T* at(int x, int y) const { return values.data() + offset(x, y); }
    bool operator==(const Image&) const = default;

private:
    std::ptrdiff_t offset(int x, int y) const { return (std::ptrdiff_t{y} * size.width + x) * channels; }
};

}  // namespace tondo
