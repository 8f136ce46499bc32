#include "scene/diagnosis.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <vector>

namespace rastrum {
namespace {

bool IsOneColor(const Image& image) {
  const auto is_plain = [first = image(0, 0)](const Rgba8& pixel) { return pixel == first; };
  // The middle row settles it for nearly every picture.
  return std::all_of(image.Row(image.height() / 2), image.Row(image.height() / 2 + 1), is_plain) &&
         std::all_of(image.values().begin(), image.values().end(), is_plain);
}

// Whether any pixel is covered once `change` has been made to the state of every draw.
template <class Change>
bool CoversPixel(std::span<const Draw> draws, const Image& picture, const Change& change) {
  std::vector<Draw> changed(draws.begin(), draws.end());
  for (Draw& draw : changed) change(draw.state);
  Framebuffer target{.color = Image::Uninitialized(picture.width(), picture.height())};
  DrawFrame(changed, target);
  const std::span<const Rgba8> pixels = target.color.values();
  return std::any_of(pixels.begin(), pixels.end(), [](const Rgba8& pixel) { return pixel.a > 0; });
}

// Whether the whole scene lies on the negative side of a plane given in clip space.
bool IsOutside(const PreparedScene::State& scene, const View& view, const glm::dvec4& clip_plane) {
  const glm::dvec4 plane = clip_plane * view.view_to_clip * view.world_to_view *
                           scene.unit_space.Placement(glm::dmat4(1));
  return scene.vertices.Extents({glm::dvec3(plane)}).front().max + plane.w < 0;
}

const char* WhyEmpty(const PreparedScene::State& scene, std::span<const Draw> draws,
                     const Image& picture) {
  if (draws.empty()) return "the model has no primitive with finite coordinates";
  const View& view = draws.front().view;
  if (IsOutside(scene, view, {0, 0, 1, 1})) {
    return "the model is behind the camera or its near plane";
  }
  if (IsOutside(scene, view, {0, 0, -1, 1})) return "the model is beyond the camera's far plane";
  for (const glm::dvec2 side : {glm::dvec2{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    if (IsOutside(scene, view, {side, 0, 1})) return "the model is outside the camera's view";
  }
  if (CoversPixel(draws, picture, [](DrawState& state) { state.cull = Cull::kNone; })) {
    return "the camera sees only the backs of single-sided faces";
  }
  if (CoversPixel(draws, picture, [](DrawState& state) { state = {.fill = state.fill}; })) {
    return "all that is in view is fully transparent";
  }
  return "no face covers a pixel; the faces are edge-on, without area, too small or out of view";
}

}  // namespace

std::optional<std::string> DiagnosePicture(const PreparedScene::State& scene,
                                           const RenderOptions& options,
                                           std::span<const Draw> draws, const Image& picture) {
  // A wall that fills the view is of one colour too.
  if (IsOneColor(picture) && !CoversPixel(draws, picture, [](const DrawState& /*state*/) {})) {
    return std::string("the picture is empty: ") + WhyEmpty(scene, draws, picture);
  }
  const bool needs_light = options.shading != Shading::kUnlit &&
                           std::any_of(scene.materials.begin(), scene.materials.end(),
                                       [](const Material& material) { return !material.unlit; });
  if (needs_light && options.lighting == LightSource::kScene && scene.scene.lights.empty() &&
      !options.environment) {
    return "the model has no lights of its own, so its surfaces are black unless they glow";
  }
  if (options.color && !scene.plain_material && options.edges != Edges::kWireframe) {
    return "the colour is not used, as the model has materials or colours of its own";
  }
  return std::nullopt;
}

}  // namespace rastrum
