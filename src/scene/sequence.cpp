#include "rastrum/sequence.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "rastrum/animation.h"
#include "rastrum/error.h"
#include "scene/turning.h"

namespace rastrum {
namespace {

struct NamedAngles {
  std::string_view name;
  double azimuth_degrees;
  double elevation_degrees;
};

constexpr std::array<NamedAngles, 7> kNamedViews{{{"front", 0, 0},
                                                  {"back", 180, 0},
                                                  {"left", -90, 0},
                                                  {"right", 90, 0},
                                                  {"top", 0, 90},
                                                  {"bottom", 0, -90},
                                                  {"iso", 45, 35.264389682754654}}};

size_t CountFrames(const Motion& motion, double playing_seconds) {
  if (!(motion.fps >= 0.01 && motion.fps <= 1000)) throw Error("fps must be from 0.01 to 1000");
  // Files hold times as floats, so a whole number of frames may be a little over.
  const double count = motion.turntable > 0 ? static_cast<double>(motion.turntable)
                                            : std::ceil(playing_seconds * motion.fps - 0.01);
  if (!(count <= kMaxFrames)) {
    throw Error(fmt::format("{} frames are past the limit of {}", count, kMaxFrames));
  }
  return static_cast<size_t>(std::max(count, 1.0));
}

// Gives all the cameras the widest view that any of them needs.
void Steady(std::span<Camera> cameras, const glm::dvec3& target) {
  double distance = 0;
  std::optional<double> height;
  for (const Camera& camera : cameras) {
    distance = std::max(distance, glm::distance(glm::dvec3(camera.camera_to_world[3]), target));
    height = std::max(height, camera.orthographic_height);
  }
  for (Camera& camera : cameras) {
    camera.camera_to_world[3] = glm::dvec4(target, 1) + camera.camera_to_world[2] * distance;
    camera.orthographic_height = height;
  }
}

}  // namespace

Viewpoint NamedView(std::string_view name, Framing framing) {
  for (const NamedAngles& view : kNamedViews) {
    if (view.name != name) continue;
    framing.azimuth_degrees = view.azimuth_degrees;
    framing.elevation_degrees = view.elevation_degrees;
    return {std::string(name), framing};
  }
  throw Error(fmt::format("'{}' is not front, back, left, right, top, bottom or iso", name));
}

size_t FindAnimation(const Scene& scene, std::string_view name_or_number) {
  const std::vector<AnimationInfo> animations = Animations(scene);
  if (animations.empty()) throw Error("the model has no animations");
  std::optional<size_t> numbered;
  std::string list;
  for (size_t i = 0; i < animations.size(); ++i) {
    const std::string& name = animations[i].name;
    if (!name.empty() && name == name_or_number) return i;
    if (std::to_string(i) == name_or_number) numbered = i;
    list += fmt::format("{}{}{}", i > 0 ? ", " : "", i, name.empty() ? "" : " '" + name + "'");
  }
  if (numbered) return *numbered;
  throw Error(fmt::format("there is no animation '{}'; the model has {}", name_or_number, list));
}

Sequence::Sequence(const PreparedScene& scene, double aspect, std::vector<Viewpoint> views,
                   const Motion& motion)
    : scene_(scene), views_(std::move(views)), motion_(motion), fitted_(views_.size()) {
  if (views_.empty()) throw Error("a sequence needs at least one view");
  for (const Viewpoint& view : views_) {
    if (motion.turntable > 0 && !std::holds_alternative<Framing>(view.camera)) {
      throw Error("a turntable cannot move a fixed camera");
    }
    const size_t* index = std::get_if<size_t>(&view.camera);
    if (index != nullptr && *index >= scene.scene().cameras.size()) {
      throw Error(fmt::format("the scene has no camera {}", *index));
    }
  }
  if (motion.animation || motion.seconds) {
    const size_t animation = motion.animation.value_or(0);
    const std::vector<AnimationInfo> animations = Animations(scene.scene());
    if (animations.empty()) throw Error("the model has no animations");
    scene_ = Pose(scene.scene(), animation, motion.seconds.value_or(0));
    if (plays()) duration_ = animations[animation].duration;
  }
  frame_count_ = CountFrames(motion, duration_);
  FitCameras(aspect);
}

PreparedScene Sequence::SceneAt(size_t frame) const {
  if (duration_ <= 0 || frame == 0) return scene_;
  const double seconds = std::fmod(static_cast<double>(frame) / motion_.fps, duration_);
  return Pose(scene_.scene(), motion_.animation.value_or(0), seconds);
}

glm::dvec3 Sequence::CenterOfAllFrames() const {
  std::optional<Bounds> all;
  for (size_t frame = 0; frame < frame_count_; ++frame) {
    const std::optional<Bounds> own = SceneAt(frame).bounds();
    if (!own) continue;
    all = all ? Bounds{glm::min(all->min, own->min), glm::max(all->max, own->max)} : *own;
  }
  return all.value_or(Bounds{}).center();
}

void Sequence::FitCameras(double aspect) {
  std::vector<std::pair<size_t, Framing>> framings;
  for (size_t view = 0; view < views_.size(); ++view) {
    const auto* framing = std::get_if<Framing>(&views_[view].camera);
    if (framing == nullptr) continue;
    if (frame_count_ == 1) {
      fitted_[view] = {FrameScene(scene_, aspect, *framing)};
    } else {
      framings.emplace_back(view, WithAngles(scene_, *framing));
    }
  }
  if (framings.empty()) return;

  const glm::dvec3 center = CenterOfAllFrames();
  for (auto& [view, framing] : framings) framing.target = framing.target.value_or(center);
  for (size_t frame = 0; frame < frame_count_; ++frame) {
    const PreparedScene posed = SceneAt(frame);
    const double degrees =
        motion_.turntable > 0 ? 360 * static_cast<double>(frame) / static_cast<double>(frame_count_)
                              : 0;
    for (const auto& [view, framing] : framings) {
      fitted_[view].push_back(FrameScene(posed, aspect, Turned(posed.scene(), framing, degrees)));
    }
  }
  for (const auto& [view, framing] : framings) {
    Steady(fitted_[view], framing.target.value_or(center));
  }
}

Sequence::Frame Sequence::At(size_t frame) const {
  if (frame >= frame_count_) throw Error(fmt::format("the sequence has no frame {}", frame));
  Frame result{SceneAt(frame), {}};
  for (size_t view = 0; view < views_.size(); ++view) {
    if (const auto* index = std::get_if<size_t>(&views_[view].camera)) {
      result.cameras.push_back(result.scene.scene().cameras.at(*index));
    } else if (const auto* fixed = std::get_if<Camera>(&views_[view].camera)) {
      result.cameras.push_back(*fixed);
    } else {
      result.cameras.push_back(fitted_[view][frame]);
    }
  }
  return result;
}

Image RenderSheet(const PreparedScene& scene, std::span<const Camera> cameras,
                  const RenderOptions& options) {
  if (cameras.empty()) throw Error("a sheet needs at least one camera");
  if (cameras.size() == 1) return Render(scene, cameras.front(), options);
  CheckImageSize(options.width, options.height);
  const int count = static_cast<int>(cameras.size());
  const int columns = count <= 3 ? count : static_cast<int>(std::ceil(std::sqrt(count)));
  const int rows = (count + columns - 1) / columns;
  CheckImageSize(columns * options.width, rows * options.height);

  const glm::ivec4 spare(glm::clamp(options.background, 0.F, 1.F) * 255.F + 0.5F);
  const auto byte = [&spare](int channel) { return static_cast<uint8_t>(spare[channel]); };
  Image sheet(columns * options.width, rows * options.height, {byte(0), byte(1), byte(2), byte(3)});
  Framebuffer cell;
  for (int i = 0; i < count; ++i) {
    Render(scene, cameras[i], options, cell);
    for (int y = 0; y < options.height; ++y) {
      std::copy_n(cell.color.Row(y), options.width,
                  &sheet(i % columns * options.width, i / columns * options.height + y));
    }
  }
  return sheet;
}

}  // namespace rastrum
