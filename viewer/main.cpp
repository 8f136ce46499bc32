// rastrum-view, which `rastrum view` starts with its own arguments: from input events to frames.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <exception>
#include <glm/geometric.hpp>
#include <utility>

#include "commands.h"
#include "console.h"
#include "rastrum/error.h"
#include "rastrum/shading_mode.h"
#include "rastrum/threads.h"
#include "viewing.h"
#include "window.h"

namespace rastrum::viewer {
namespace {

constexpr const char* kHelp = R"(drag, arrows          orbit            click   explain the pixel
right or Shift drag   pan              S       save a screenshot
wheel, + -            zoom             C       print the render command
R                     reset the view   H, Q    help, quit
1 vertices  2 wireframe  3 culling  4 tile load  5 overdraw  6 triangle ids  7 barycentrics
8 depth  9 normals  M mip levels  0 the picture  Tab the next shading mode
Space play or pause   , . step   N the next animation
)";

constexpr std::array<std::pair<char, const char*>, 10> kModeKeys{{{'1', "vertices"},
                                                                  {'2', "wireframe"},
                                                                  {'3', "culling"},
                                                                  {'4', "tile-load"},
                                                                  {'5', "overdraw"},
                                                                  {'6', "triangle-ids"},
                                                                  {'7', "barycentrics"},
                                                                  {'8', "depth"},
                                                                  {'9', "normals"},
                                                                  {'m', "mip-levels"}}};

constexpr double kDegreesPerHeight = 180;
constexpr double kDegreesPerKey = 10;
constexpr double kZoomStep = 1.15;
constexpr double kMostClickPixels = 3;  // a hand that moves farther is dragging
constexpr uint64_t kLeastFrameMilliseconds = 12;

void Print(const std::string& text) {
  fmt::print("{}\n", text);
  std::fflush(stdout);
}

class Viewer {
 public:
  explicit Viewer(const cli::Arguments& arguments)
      : viewing_(arguments),
        window_(display_, arguments.render.width, arguments.render.height),
        picture_mode_{"", arguments.render.shading},
        step_seconds_(1 / arguments.motion.fps) {}

  void Run() {
    std::fputs(kHelp, stderr);
    while (!done_) {
      const uint64_t frame_start = SDL_GetTicks64();
      if (stale_) Redraw();

      // Not SDL_WaitEvent: on X11 its wake-up message can reach the server after the window has
      // closed, and Xlib then ends the program with an error.
      const uint64_t spent = SDL_GetTicks64() - frame_start;
      if (spent < kLeastFrameMilliseconds) SDL_Delay(kLeastFrameMilliseconds - spent);

      // All the events that have piled up make one frame.
      const bool was_playing = viewing_.playing();
      for (SDL_Event event; SDL_PollEvent(&event) != 0;) Handle(event);
      if (was_playing && viewing_.playing()) {
        viewing_.Advance(static_cast<double>(SDL_GetTicks64() - frame_start) / 1000);
        stale_ = true;
      }
    }
  }

 private:
  void Redraw() {
    viewing_.Resize(window_.size().x, window_.size().y);
    const Image& image = viewing_.Draw();
    window_.Show(image, viewing_.Title());
    stale_ = false;
  }

  // A screenshot that cannot be saved is no reason to lose the view.
  void Handle(const SDL_Event& event) try {
    switch (event.type) {
      case SDL_QUIT:
        done_ = true;
        return;
      case SDL_WINDOWEVENT:
        stale_ |= event.window.event == SDL_WINDOWEVENT_EXPOSED ||
                  event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
        return;
      case SDL_KEYDOWN:
        return OnKey(event.key.keysym);
      case SDL_MOUSEBUTTONDOWN:
        pointer_ = {event.button.x, event.button.y};
        dragging_ = false;
        return;
      case SDL_MOUSEMOTION:
        return OnMotion(event.motion);
      case SDL_MOUSEBUTTONUP:
        if (event.button.button != SDL_BUTTON_LEFT || dragging_) return;
        if (stale_) Redraw();
        return Print(viewing_.Explain(pointer_.x, pointer_.y));
      case SDL_MOUSEWHEEL:
        return MoveCamera().Zoom(std::pow(kZoomStep, event.wheel.preciseY));
      default:
        return;
    }
  } catch (const Error& error) {
    cli::PrintError(error.what());
  }

  Orbit& MoveCamera() {
    stale_ = true;
    return viewing_.TakeCamera();
  }

  void OnMotion(const SDL_MouseMotionEvent& motion) {
    const glm::ivec2 now(motion.x, motion.y);
    const glm::dvec2 pixels(now - pointer_);
    if (motion.state == 0 || (!dragging_ && glm::length(pixels) <= kMostClickPixels)) return;
    dragging_ = true;
    pointer_ = now;
    const glm::dvec2 heights = pixels / static_cast<double>(window_.size().y);
    if (motion.state == SDL_BUTTON_LMASK && (SDL_GetModState() & KMOD_SHIFT) == 0) {
      MoveCamera().Turn(heights * kDegreesPerHeight);
    } else {
      MoveCamera().Pan(heights);
    }
  }

  void OnKey(const SDL_Keysym& key) {
    // Digits go by their place, as some layouts need Shift for them.
    SDL_Keycode code = key.sym;
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0) {
      code = '0' + (key.scancode - SDL_SCANCODE_1 + 1) % 10;
    }
    switch (code) {
      case SDLK_ESCAPE:
      case 'q':
        done_ = true;
        return;
      case 'h':
        std::fputs(kHelp, stderr);
        return;
      case 'c':
        if (stale_) Redraw();
        return Print(viewing_.RenderCommand());
      case 's':
        if (stale_) Redraw();
        return Print("Saved " + viewing_.SaveScreenshot().string());
      case SDLK_LEFT:
        return MoveCamera().Turn({-kDegreesPerKey, 0});
      case SDLK_RIGHT:
        return MoveCamera().Turn({kDegreesPerKey, 0});
      case SDLK_UP:
        return MoveCamera().Turn({0, -kDegreesPerKey});
      case SDLK_DOWN:
        return MoveCamera().Turn({0, kDegreesPerKey});
      case SDLK_KP_PLUS:
      case '=':
      case '+':
        return MoveCamera().Zoom(kZoomStep);
      case SDLK_KP_MINUS:
      case '-':
        return MoveCamera().Zoom(1 / kZoomStep);
      case 'r':
        viewing_.ResetCamera();
        break;
      case ' ':
        viewing_.TogglePlaying();
        break;
      case 'n':
        viewing_.NextAnimation();
        break;
      case ',':
        viewing_.Advance(-step_seconds_);
        break;
      case '.':
        viewing_.Advance(step_seconds_);
        break;
      case '0':
        picture_mode_.ApplyTo(viewing_.options());
        break;
      case SDLK_TAB:
        NextMode();
        break;
      default:
        const auto* mode = std::ranges::find(kModeKeys, code, &std::pair<char, const char*>::first);
        if (mode == kModeKeys.end()) return;
        ShadingMode::Named(mode->second).ApplyTo(viewing_.options());
    }
    stale_ = true;
  }

  void NextMode() {
    const std::span<const ShadingMode> modes = ShadingMode::All();
    const ShadingMode* const current = &ShadingMode::Of(viewing_.options());
    // Some modes have two names.
    for (size_t i = current - modes.data(); &ShadingMode::Of(viewing_.options()) == current;) {
      modes[++i % modes.size()].ApplyTo(viewing_.options());
    }
  }

  const Display display_;  // first, so that its lack is reported before a large model is read
  Viewing viewing_;
  Window window_;
  const ShadingMode picture_mode_;
  const double step_seconds_;

  bool stale_ = true;
  bool done_ = false;
  glm::ivec2 pointer_{0};  // where the button went down, or the drag has got to
  bool dragging_ = false;
};

}  // namespace
}  // namespace rastrum::viewer

int main(int argc, char** argv) try {
  const rastrum::cli::Arguments arguments = rastrum::cli::ParseArguments(argc, argv);
  if (arguments.command == nullptr) return 0;
  if (arguments.command != rastrum::cli::RunView) throw rastrum::Error("run 'rastrum view MODEL'");
  const rastrum::ThreadLimit threads(arguments.threads);
  rastrum::viewer::Viewer(arguments).Run();
  return 0;
} catch (const std::exception& error) {
  rastrum::cli::PrintError(error.what());
  return 1;
}
