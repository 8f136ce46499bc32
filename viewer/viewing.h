// What the viewer shows, apart from any window: the model, the moment, the camera and the options.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "arguments.h"
#include "orbit.h"
#include "rastrum/animation.h"
#include "rastrum/sequence.h"

namespace rastrum::viewer {

class Viewing {
 public:
  // Loads the model.
  explicit Viewing(const cli::Arguments& arguments);

  RenderOptions& options() { return options_; }
  void Resize(int width, int height);
  // From the first call on, the orbit takes the place of the command line's camera.
  Orbit& TakeCamera();
  void ResetCamera();

  bool playing() const { return playing_; }
  // Without animations, these three do nothing. Time goes round at either end.
  void TogglePlaying();
  void NextAnimation();
  void Advance(double seconds);

  const Image& Draw();
  // Of the last frame drawn: the model, the mode, the moment and the time that it took.
  std::string Title() const;

  std::string Explain(int x, int y) const;
  // Saves the last frame to --output, or else to a new file in the current folder.
  std::filesystem::path SaveScreenshot() const;
  // A shell command that gives the same picture.
  std::string RenderCommand() const;

 private:
  Camera CurrentCamera() const;
  void LeaveFittedCamera();

  const cli::Arguments arguments_;
  std::vector<std::filesystem::path> inputs_;
  const PreparedScene model_;
  const std::vector<AnimationInfo> animations_;
  Sequence::Frame frame_;  // the pose, and the camera that the command line asks for
  const Orbit first_orbit_;
  std::optional<Orbit> orbit_;
  RenderOptions options_;

  std::optional<size_t> animation_;
  double seconds_ = 0;
  bool playing_ = false;

  Framebuffer picture_;
  double frame_seconds_ = 0;
};

}  // namespace rastrum::viewer
