#include "window.hpp"

#include "tondo/error.hpp"

namespace tondo::viewer {

Window::Window(Size size) {
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    // Otherwise SDL falls back on a window that nobody can see.
    SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "x11,wayland", SDL_HINT_DEFAULT);
    if (SDL_Init(SDL_INIT_VIDEO)) window_ = SDL_CreateWindow("tondo", size.width, size.height, SDL_WINDOW_RESIZABLE);
    if (window_ == nullptr || SDL_GetWindowSurface(window_) == nullptr)
        throw Error(std::string("cannot open a window: ") + SDL_GetError() + ". Without a display, use tondo render");
}

Window::~Window() { SDL_DestroyWindow(window_); }

Size Window::size() const {
    Size size;
    SDL_GetWindowSizeInPixels(window_, &size.width, &size.height);
    return size;
}

void Window::set_title(const std::string& title) { SDL_SetWindowTitle(window_, title.c_str()); }

void Window::show(const Image<std::uint8_t>& rgba) {
    SDL_Surface* const screen = SDL_GetWindowSurface(window_);
    if (screen == nullptr) return;
    SDL_Surface* const picture =
        SDL_CreateSurfaceFrom(rgba.size.width, rgba.size.height, SDL_PIXELFORMAT_RGBA32,
                              const_cast<std::uint8_t*>(rgba.values.data()), 4 * rgba.size.width);
    SDL_ClearSurface(screen, 0.2F, 0.2F, 0.2F, 1);
    SDL_BlitSurfaceScaled(picture, nullptr, screen, nullptr, SDL_SCALEMODE_NEAREST);
    SDL_DestroySurface(picture);
    SDL_UpdateWindowSurface(window_);
}

}  // namespace tondo::viewer
