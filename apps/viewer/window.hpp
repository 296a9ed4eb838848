#pragma once

#include <SDL3/SDL.h>

#include <string>

#include "tondo/image.hpp"

namespace tondo::viewer {

/// It is drawn by the processor, so it needs no graphics driver.
class Window {
public:
    /// Throws `Error` if there is no display.
    explicit Window(Size size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// In pixels.
    Size size() const;
    /// Pixels for each unit that the pointer moves.
    double density() const { return SDL_GetWindowPixelDensity(window_); }
    void set_title(const std::string& title);
    /// Stretched to fill it, over grey. The alpha is straight.
    void show(const Image<std::uint8_t>& rgba);

private:
    SDL_Window* window_ = nullptr;
};

}  // namespace tondo::viewer
