// Looking into the pipeline: why a pixel has its colour, and what each stage did to a frame.
// The values come from the functions that Render() runs. See docs/explain.md.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rastrum/color.h"
#include "rastrum/prepared_scene.h"
#include "rastrum/render.h"

namespace rastrum {

// What became of a fragment.
enum class Outcome {
  kVisible,         // it is the closest opaque one at the pixel's centre
  kPartlyVisible,   // it is not, but it shows at some of the samples
  kBlended,         // it is laid over what lies behind
  kHidden,          // it loses the depth test wherever it covers the pixel
  kBackFace,        // it faces away, and its material is single-sided
  kAlphaDiscarded,  // its alpha is under the material's cutoff
  kClipped,         // it lies beyond the camera's near or far plane
};

// "visible", "partly_visible", "blended", "hidden", "back_face", "alpha_discarded" or "clipped".
std::string_view OutcomeName(Outcome outcome);

// One vertex on its way to the screen.
struct ExplainedVertex {
  glm::dvec3 object{0};
  glm::dvec3 world{0};
  glm::dvec3 view{0};    // the camera looks down -Z
  glm::dvec4 clip{0};    // as in OpenGL: what is in view has x, y and z from -w to w
  glm::dvec3 ndc{0};     // clip / w
  glm::dvec3 screen{0};  // pixels from the top left, snapped unless it is clipped away; and depth
};

// One primitive over one pixel. Values are those at the pixel's centre, even if it is not covered.
struct ExplainedFragment {
  Outcome outcome = Outcome::kHidden;
  size_t object = 0;  // in Scene::objects
  std::string object_name{};
  std::optional<size_t> material{};  // in Scene::materials
  std::string material_name{};
  int primitive = 0;  // in the object's mesh

  std::vector<ExplainedVertex> vertices{};  // three, or two for a line and one for a point
  bool front_facing = true;
  bool clipped = false;
  // The corners that were rasterized, in pixels: the vertices, or those of a piece if clipped.
  std::vector<glm::dvec2> raster_corners{};

  // For triangles, the edge function opposite each of `raster_corners`: twice the area between
  // that edge and the pixel's centre, in square pixels, and negative outside.
  std::optional<glm::dvec3> edges{};
  glm::vec3 screen_barycentric{0};  // the weights of `raster_corners`
  glm::vec3 barycentric{0};         // the perspective-correct weights of `vertices`
  float depth = 0;                  // as in Framebuffer::depth: 1 at the near plane, 0 at the far
  double distance = 0;              // along the camera's axis, in scene units

  bool covers_center = false;
  // Indices into PixelExplanation::samples: those inside it, and those where it adds to the
  // picture.
  std::vector<int> covered_samples{};
  std::vector<int> shown_samples{};

  std::optional<glm::vec2> uv{};     // the set that the base colour map uses, or else the first
  std::optional<float> mip_level{};  // of the base colour map
  Color shaded{0};                   // what the fragment shader gives, in linear light
  Rgba8 color{};                     // the same as sRGB bytes
};

struct PixelExplanation {
  glm::ivec2 pixel{0};
  Rgba8 color{};                      // as Render() gives it
  std::string summary{};              // one sentence
  std::vector<glm::dvec2> samples{};  // where the pixel is sampled
  // Those that cover the centre come first, and each kind runs from front to back.
  std::vector<ExplainedFragment> fragments{};
};

// Every primitive that covers the centre or a sample of pixel (x, y), counted from the top left.
// Throws as Render() does, and if the pixel is outside the picture.
PixelExplanation ExplainPixel(const PreparedScene& scene, const Camera& camera, int x, int y,
                              const RenderOptions& options = {});

// What `rastrum explain --pixel` prints, without and with --json.
std::string ToText(const PixelExplanation& explanation);
std::string ToJson(const PixelExplanation& explanation);

struct StageStatistics {
  std::string name{};
  // Each primitive counts once, however many tiles handle it or skip it as hidden.
  uint64_t primitives_in = 0;
  uint64_t primitives_out = 0;
  double seconds = 0;  // on one thread
  std::string note{};
};

struct FrameStatistics {
  std::vector<StageStatistics> stages{};
  double seconds = 0;  // of Render(), with no clock running inside it
  int threads = 1;     // that it used
};

// Draws the frame a few times, and keeps the best times. Throws as Render() does.
FrameStatistics MeasureFrame(const PreparedScene& scene, const Camera& camera,
                             const RenderOptions& options = {});

inline constexpr int kMaxReportSide = 4096;

// One HTML page that walks the frame through the stages, and needs no other file. Throws as
// Render() does, and if a side of the picture is over kMaxReportSide.
std::string FrameReport(const PreparedScene& scene, const Camera& camera,
                        const RenderOptions& options = {}, std::string_view title = "Frame");

}  // namespace rastrum
