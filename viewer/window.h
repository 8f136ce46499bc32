// An SDL window that shows images, with no use of a GPU where the system allows.
#pragma once

#include <SDL.h>

#include <glm/vec2.hpp>
#include <string>

#include "rastrum/image.h"

namespace rastrum::viewer {

// SDL's video system. Throws if there is no display.
class Display {
 public:
  Display();
  ~Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
};

class Window {
 public:
  Window(const Display& display, int width, int height);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  glm::ivec2 size() const;
  // What is transparent shows over grey.
  void Show(const Image& image, const std::string& title);

 private:
  SDL_Window* window_;
};

}  // namespace rastrum::viewer
