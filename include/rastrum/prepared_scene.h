#pragma once

#include <memory>
#include <optional>

#include "rastrum/scene.h"
#include "rastrum/scene_stats.h"

namespace rastrum {

// A snapshot of a scene, with all that does not depend on the camera worked out. A Scene converts
// to one wherever it is needed; to draw many pictures, make it once. Copies are cheap, and may be
// used from several threads at once.
class PreparedScene {
 public:
  // Throws if an object names a material that the scene lacks.
  PreparedScene(const Scene& scene);
  // The same result for a scene that has changed a little. It looks only at the vertices of objects
  // whose mesh or matrix differs from that of the same object in `earlier`.
  PreparedScene(Scene scene, const PreparedScene& earlier);

  const Scene& scene() const;
  // As SceneStats::bounds.
  const std::optional<Bounds>& bounds() const;

  // Defined in src/scene/prepared_state.h.
  struct State;
  const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace rastrum
