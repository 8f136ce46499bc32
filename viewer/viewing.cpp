#include "viewing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>

#include "input.h"
#include "plan.h"
#include "rastrum/explain.h"
#include "rastrum/image_io.h"
#include "rastrum/shading_mode.h"

namespace rastrum::viewer {
namespace {

namespace fs = std::filesystem;

Orbit OrbitOf(const Sequence::Frame& frame, const Framing& framing) {
  return {frame.cameras.front(),
          framing.target.value_or(frame.scene.bounds().value_or(Bounds{}).center()),
          framing.up.value_or(frame.scene.scene().up)};
}

std::string ForShell(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("+,-./:=_").find(letter) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::vector<std::string> OptionsOf(const Framing& framing) {
  const auto point = [](const char* name, const std::optional<glm::dvec3>& value) {
    const glm::dvec3 p = value.value_or(glm::dvec3(0));
    return fmt::format("{}={},{},{}", name, p.x, p.y, p.z);
  };
  std::vector<std::string> words{point("--eye", framing.eye), point("--target", framing.target),
                                 point("--up", framing.up),
                                 fmt::format("--fov={}", framing.vertical_fov_degrees.value_or(0))};
  if (framing.orthographic) {
    words.insert(words.end(), {"--ortho", fmt::format("--zoom={}", framing.zoom)});
  }
  return words;
}

}  // namespace

Viewing::Viewing(const cli::Arguments& arguments)
    : arguments_(arguments),
      inputs_(cli::NamedInputs(arguments)),
      model_(cli::LoadInput(arguments, inputs_)),
      animations_(Animations(model_.scene())),
      frame_(cli::PlanSequence(arguments, model_).At(0)),
      first_orbit_(OrbitOf(frame_, arguments.framing)),
      options_(cli::PlanOptions(arguments)) {
  if (arguments.output) CheckOutput({.name = *arguments.output, .inputs = inputs_});
  if (!arguments.animation && !arguments.motion.seconds) return;
  animation_ = FindAnimation(model_.scene(), arguments.animation.value_or("0"));
  seconds_ = arguments.motion.seconds.value_or(0);
  playing_ = !arguments.motion.seconds;
  if (playing_) LeaveFittedCamera();
}

// `render` would fit its camera anew to another size or pose, and the viewer's must stay put.
void Viewing::LeaveFittedCamera() {
  if (!arguments_.camera) TakeCamera();
}

void Viewing::Resize(int width, int height) {
  if (width == options_.width && height == options_.height) return;
  options_.width = std::clamp(width, 1, kMaxImageSide);
  options_.height = std::clamp(height, 1, kMaxImageSide);
  LeaveFittedCamera();
}

Orbit& Viewing::TakeCamera() {
  if (!orbit_) orbit_ = OrbitOf(frame_, arguments_.framing);
  return *orbit_;
}

void Viewing::ResetCamera() {
  if (arguments_.camera) {
    orbit_.reset();
  } else if (orbit_) {
    orbit_ = first_orbit_;
  }
}

void Viewing::TogglePlaying() { playing_ = !playing_ && !animations_.empty(); }

void Viewing::NextAnimation() {
  if (animations_.empty()) return;
  animation_ = animation_ ? (*animation_ + 1) % animations_.size() : 0;
  seconds_ = 0;
  Advance(0);
}

void Viewing::Advance(double seconds) {
  if (animations_.empty()) return;
  LeaveFittedCamera();
  const size_t animation = animation_.value_or(0);
  const double duration = animations_[animation].duration;
  animation_ = animation;
  seconds_ =
      duration > 0 ? std::fmod(std::fmod(seconds_ + seconds, duration) + duration, duration) : 0;
  frame_.scene = Pose(model_.scene(), animation, seconds_);
  if (arguments_.camera) frame_.cameras = {frame_.scene.scene().cameras[*arguments_.camera]};
}

Camera Viewing::CurrentCamera() const {
  if (!orbit_) return frame_.cameras.front();
  return FrameScene(frame_.scene, options_.aspect(), orbit_->framing());
}

const Image& Viewing::Draw() {
  // As --up in the printed command, it also sets where the floor and the sky are.
  options_.up = orbit_ ? orbit_->framing().up : arguments_.render.up;
  const auto start = std::chrono::steady_clock::now();
  Render(frame_.scene, CurrentCamera(), options_, picture_);
  frame_seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return picture_.color;
}

std::string Viewing::Title() const {
  const std::string moment =
      animation_ ? fmt::format("animation {} at {:.2f} s | ", *animation_, seconds_) : "";
  return fmt::format("{} | {} | {}{:.1f} ms | Rastrum",
                     fs::path(cli::ModelName(arguments_)).filename().string(),
                     ShadingMode::Of(options_).name, moment, frame_seconds_ * 1000);
}

std::string Viewing::Explain(int x, int y) const {
  return ToText(ExplainPixel(frame_.scene, CurrentCamera(), x, y, options_));
}

fs::path Viewing::SaveScreenshot() const {
  fs::path file = arguments_.output.value_or("");
  for (int number = 1; !arguments_.output && (file.empty() || fs::exists(file)); ++number) {
    file = fmt::format("rastrum-{}.png", number);
  }
  SaveImage(picture_.color, file);
  return file;
}

std::string Viewing::RenderCommand() const {
  // What the viewer can change takes the place of what was typed.
  const std::set<std::string> replaced{"--output", "--size", "--shading", "--animation", "--time"};
  std::vector<std::string> words{"rastrum", "render"};
  words.push_back(arguments_.model.size() > 1 && arguments_.model[0] == '-'
                      ? "./" + arguments_.model
                      : arguments_.model);
  for (const cli::GivenOption& option : arguments_.given) {
    if (replaced.contains(option.name) || (orbit_ && option.places_camera)) continue;
    words.push_back(option.value ? option.name + "=" + *option.value : option.name);
  }
  words.push_back(fmt::format("--size={}x{}", options_.width, options_.height));
  words.push_back(fmt::format("--shading={}", ShadingMode::Of(options_).name));
  if (orbit_) std::ranges::copy(OptionsOf(orbit_->framing()), std::back_inserter(words));
  if (animation_) {
    // A number would be taken for the name of another animation, if there is such a one.
    const std::string number = std::to_string(*animation_);
    const bool is_clear = FindAnimation(model_.scene(), number) == *animation_;
    words.push_back("--animation=" + (is_clear ? number : animations_[*animation_].name));
    words.push_back(fmt::format("--time={}", seconds_));
  }
  words.insert(words.end(), {"-o", "picture.png"});
  std::ranges::transform(words, words.begin(), ForShell);
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace rastrum::viewer
