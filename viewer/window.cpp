#include "window.h"

#include <string_view>

#include "rastrum/error.h"

namespace rastrum::viewer {
namespace {

[[noreturn]] void Fail(const std::string& what) { throw Error(what + ": " + SDL_GetError()); }

}  // namespace

Display::Display() {
  // Without a display, SDL falls back on drivers whose windows nobody can see.
  const bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
  const std::string_view driver = started ? SDL_GetCurrentVideoDriver() : "";
  if (!started || driver == "offscreen" || driver == "dummy" || driver == "evdev") {
    SDL_Quit();
    throw Error(
        "there is no display to open a window on; set DISPLAY or WAYLAND_DISPLAY, or write a "
        "picture with 'rastrum render'");
  }
  if (driver == "x11") SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_EnableScreenSaver();
}

Display::~Display() { SDL_Quit(); }

Window::Window(const Display& /*display*/, int width, int height)
    : window_(SDL_CreateWindow("Rastrum", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width,
                               height, SDL_WINDOW_RESIZABLE)) {
  if (window_ == nullptr) Fail("cannot open a window");
}

Window::~Window() { SDL_DestroyWindow(window_); }

glm::ivec2 Window::size() const {
  glm::ivec2 size;
  SDL_GetWindowSize(window_, &size.x, &size.y);
  return size;
}

void Window::Show(const Image& image, const std::string& title) {
  SDL_Surface* screen = SDL_GetWindowSurface(window_);
  if (screen == nullptr) Fail("cannot draw in the window");
  SDL_Surface* picture = SDL_CreateRGBSurfaceWithFormatFrom(
      const_cast<Rgba8*>(image.Row(0)), image.width(), image.height(), 32,
      image.width() * int{sizeof(Rgba8)}, SDL_PIXELFORMAT_RGBA32);
  if (picture == nullptr) Fail("cannot draw in the window");
  SDL_FillRect(screen, nullptr, SDL_MapRGB(screen->format, 58, 61, 66));
  SDL_BlitSurface(picture, nullptr, screen, nullptr);
  SDL_FreeSurface(picture);
  SDL_UpdateWindowSurface(window_);
  SDL_SetWindowTitle(window_, title.c_str());
}

}  // namespace rastrum::viewer
