// Places a camera so that it shows a scene well. The scene itself never moves.
#pragma once

#include <glm/vec3.hpp>
#include <optional>

#include "rastrum/prepared_scene.h"
#include "rastrum/scene.h"

namespace rastrum {

// What is left unset is chosen to suit the scene. With nothing set, the result is a three-quarter
// view that the projected vertices fill but for a narrow margin, and that shows a flat model's
// face.
struct Framing {
  // The camera stands exactly here, and the angles are ignored.
  std::optional<glm::dvec3> eye{};
  // What the middle of the picture shows. With an eye, it defaults to the centre of the bounds.
  std::optional<glm::dvec3> target{};
  // Scene::up if unset. A camera that looks straight down has the scene's front at the bottom.
  std::optional<glm::dvec3> up{};
  // Where the camera stands: 0 is in front (+Z if +Y is up, -Y if +Z is up) and 90 is on +X.
  std::optional<double> azimuth_degrees{};
  // From -90, straight below, to 90, straight above.
  std::optional<double> elevation_degrees{};
  // 30 if unset. An orthographic camera fits the scene unless both this and the eye are set: then
  // it shows as much at the target as this angle would.
  std::optional<double> vertical_fov_degrees{};
  bool orthographic = false;
  // Magnifies the picture about its middle, without moving the camera.
  double zoom = 1;
};

// `aspect` is the picture's width over its height. Walks every vertex. Throws if a value is out of
// range or the eye is at the target.
Camera FrameScene(const PreparedScene& scene, double aspect = 1, const Framing& framing = {});

}  // namespace rastrum
