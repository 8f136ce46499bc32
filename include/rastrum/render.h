// From a scene and a camera to a picture.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "rastrum/color.h"
#include "rastrum/image.h"
#include "rastrum/isa.h"
#include "rastrum/light.h"
#include "rastrum/pipeline.h"
#include "rastrum/prepared_scene.h"
#include "rastrum/scene.h"
#include "rastrum/surface_shader.h"

namespace rastrum {

enum class LightSource {
  kStudio,  // soft boxes that follow the camera, unless there is an environment
  kScene,   // Scene::lights, and the environment if there is one
};

// Vertices in one place count as one, and lines that the model hides are not drawn.
enum class Edges {
  kNone,
  kFeature,    // borders and creases, over the shaded model
  kAll,        // every triangle's sides, over the shaded model
  kWireframe,  // those sides alone
};

// Pictures of the pipeline's inner workings, without anti-aliasing. See docs/explain.md.
enum class Diagram {
  kNone,
  kCulling,   // which primitives are kept, culled, clipped or too small
  kTileLoad,  // how many each tile gets
  kOverdraw,  // how many cover each pixel
  kTriangleIds,
  kBarycentrics,
  kDepth,
  kNormals,
  kMipLevels,
};

inline constexpr int kMaxSupersample = 8;

struct RenderOptions {
  int width = 512;
  int height = 512;
  Color background = kTransparent;  // in sRGB, as the picture will hold it
  // Anti-aliasing. Each pixel has 1, 4 or 8 samples of coverage. Supersampling draws the picture
  // that many times as wide and high and averages it, which smooths highlights and cut-outs too.
  int samples = 4;
  int supersample = 1;
  Shading shading = Shading::kPbr;
  Fill fill = Fill::kSolid;
  Diagram diagram = Diagram::kNone;  // takes the place of the shaded picture
  Edges edges = Edges::kNone;
  // In sRGB. For objects with neither a material nor vertex colours, and for Edges::kWireframe.
  std::optional<Color> color{};
  LightSource lighting = LightSource::kStudio;
  Environment environment{};      // stands still, with its top towards `up`
  bool show_environment = false;  // or the studio, in place of the background colour
  bool shadows = false;           // from every light, and a soft one on a floor under the scene
  bool ambient_occlusion = false;
  std::optional<glm::dvec3> up{};  // for the environment and the floor; Scene::up if unset
  float exposure = 1;              // multiplies all light
  ToneMap tone_map = ToneMap::kNeutral;
  std::optional<float> point_size{};  // in pixels; suits each mesh's density if unset
  float line_width = 1;
  int anisotropy = 1;        // the least that every texture gets; see Sampler
  std::optional<Isa> isa{};  // the fastest if unset
  // If set, hears in one line why a picture is empty or has no light.
  std::function<void(const std::string&)> on_warning{};

  double aspect() const { return static_cast<double>(width) / height; }
};

// Does now what the first picture with these options would do first, such as cutting meshes into
// clusters and building mip levels. It is never needed, and changes no result.
PreparedScene Prepare(const Scene& scene, const RenderOptions& options = {});

// Lights and blends in linear light, and gives sRGB with straight alpha. Scenes may be of any size
// and lie far from the origin. Throws if the camera or an option is out of range.
Image Render(const PreparedScene& scene, const Camera& camera, const RenderOptions& options = {});

// With the camera that FrameScene chooses.
Image Render(const PreparedScene& scene, const RenderOptions& options = {});

// Into grids that the caller keeps from frame to frame. Those that are not empty are written, and
// the colour image if all are; any of another size than the options' is replaced. `instance` holds
// 1 + the index in Scene::objects.
void Render(const PreparedScene& scene, const Camera& camera, const RenderOptions& options,
            Framebuffer& target);

}  // namespace rastrum
