// Many pictures of one scene: several views, a turntable, an animation, or all of them at once.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "rastrum/framing.h"
#include "rastrum/render.h"

namespace rastrum {

inline constexpr size_t kMaxFrames = 100'000;

struct Viewpoint {
  std::string name = "0";
  // A camera fitted to the scene, a fixed one, or an index into Scene::cameras.
  std::variant<Framing, Camera, size_t> camera{};
};

// `framing` with the angles of front, back, left, right, top, bottom or iso. Throws for any other.
Viewpoint NamedView(std::string_view name, Framing framing = {});

struct Motion {
  // An index into Animations(). It plays once, from 0 until just before its end, so that it loops.
  std::optional<size_t> animation{};
  // Holds the animation, or the first if none is chosen, at this moment instead.
  std::optional<double> seconds{};
  // If not 0, the camera goes once around the scene in this many frames. An animation repeats
  // meanwhile.
  size_t turntable = 0;
  double fps = 30;
};

// The index of the animation with this name, or else of this number. Throws an Error that lists
// the animations if there is neither.
size_t FindAnimation(const Scene& scene, std::string_view name_or_number);

// Fitted cameras are steady: each keeps one target and one distance, at which every frame fits.
class Sequence {
 public:
  struct Frame {
    PreparedScene scene;
    std::vector<Camera> cameras;  // one for each view
  };

  // `aspect` is one view's width over its height. Throws if a value is out of range.
  Sequence(const PreparedScene& scene, double aspect, std::vector<Viewpoint> views = {{}},
           const Motion& motion = {});

  const std::vector<Viewpoint>& views() const { return views_; }
  size_t frame_count() const { return frame_count_; }
  double fps() const { return motion_.fps; }

  // Poses the scene anew on each call.
  Frame At(size_t frame) const;

 private:
  bool plays() const { return motion_.animation && !motion_.seconds; }
  PreparedScene SceneAt(size_t frame) const;
  glm::dvec3 CenterOfAllFrames() const;
  void FitCameras(double aspect);

  PreparedScene scene_;
  std::vector<Viewpoint> views_;
  Motion motion_;
  double duration_ = 0;
  size_t frame_count_ = 1;
  std::vector<std::vector<Camera>> fitted_;  // by view, then by frame
};

// The pictures of several cameras side by side, in reading order, each of the options' size. Up to
// three make one row, and more a grid that is about square.
Image RenderSheet(const PreparedScene& scene, std::span<const Camera> cameras,
                  const RenderOptions& options = {});

}  // namespace rastrum
