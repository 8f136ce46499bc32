// The graphics pipeline: a list of draws goes in, and pixels come out.
#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <optional>
#include <span>
#include <vector>

#include "rastrum/color.h"
#include "rastrum/image.h"
#include "rastrum/isa.h"
#include "rastrum/mesh.h"
#include "rastrum/shader.h"

namespace rastrum {

// In pixels, from the top left corner of the image.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

// Front faces look counter-clockwise in the picture. A mirroring instance keeps its front faces.
enum class Cull { kNone, kBack, kFront };

// When a fragment passes, compared with what is there. The bits are closer, equal and farther.
enum class DepthTest {
  kNever,
  kCloser,
  kEqual,
  kCloserOrEqual,
  kFarther,
  kNotEqual,
  kFartherOrEqual,
  kAlways,
};

enum class Blend {
  kOff,       // replace the pixel, with the alpha that the shader gives
  kOver,      // lay the fragment over the pixel by its alpha
  kAdd,       // add the fragment, weighted by its alpha
  kMultiply,  // tint the pixel, weighted by the fragment's alpha
  // As kOver, but whatever their order, the fragments of consecutive kSorted draws are laid over
  // each sample from the farthest to the closest. They never write depth.
  kSorted,
};

// What is drawn of each primitive. Edges and corners count as lines and points: they are not
// culled.
enum class Fill { kSolid, kWireframe, kPoints };

inline constexpr float kMaxPointSize = 1024;

struct DrawState {
  std::optional<Rect> viewport{};  // the whole image if unset
  std::optional<Rect> scissor{};
  Cull cull = Cull::kNone;
  Fill fill = Fill::kSolid;
  DepthTest depth_test = DepthTest::kCloser;
  bool depth_write = true;
  // Fragments with less alpha are discarded. The others become opaque unless they are blended.
  std::optional<float> alpha_cutoff{};
  Blend blend = Blend::kOff;
  float point_size = 1;  // in pixels, up to kMaxPointSize
  float line_width = 1;  // likewise
};

// See transform.h. With both left as they are, positions are clip coordinates.
struct View {
  glm::dmat4 world_to_view{1};
  glm::dmat4 view_to_clip{1};
};

struct Draw {
  Mesh mesh;
  Shader shader = VertexColorShader();
  View view{};
  DrawState state{};
  // The mesh is drawn once for each of these object-to-world matrices.
  std::vector<glm::dmat4> instances{glm::dmat4(1)};
};

// Where a frame goes. Only the grids that are not empty are written, and they must be of one size.
struct Framebuffer {
  Image color{};
  // 1 on the near plane and 0 on the far plane or where nothing is, linear across the screen.
  Grid<float> depth{};
  // What each pixel shows, not counting blended draws: the instance, numbered from 1 through all
  // the draws (0 for nothing), and the primitive's index in its mesh (-1 for nothing).
  Grid<int32_t> instance{};
  Grid<int32_t> primitive{};

  bool has_more_than_color() const {
    return !depth.empty() || !instance.empty() || !primitive.empty();
  }
};

struct FrameSettings {
  // What the colour image is cleared to, before encoding. Unset draws over what it holds.
  std::optional<Color> clear = kTransparent;
  // Shading and blending happen before this is applied.
  Encoding encoding = Encoding::kSrgb;
  // Samples a pixel for anti-aliasing: 1, 4 or 8. Each primitive is shaded once a pixel, and the
  // samples are averaged before encoding. Depth and ids always come from the pixel's centre.
  int samples = 1;
  std::optional<Isa> isa{};  // the fastest if unset
};

// Draws one frame, as if the draws ran one after another, each primitive in its turn. A primitive
// with a NaN or infinite position is skipped. Depth starts on the far plane in every frame.
// A frame holds up to 2^31 - 1 primitives after instancing.
void DrawFrame(std::span<const Draw> draws, Framebuffer& target,
               const FrameSettings& settings = {});

// Does now what the first frame with these draws would do first: cuts their meshes into clusters.
void Prepare(std::span<const Draw> draws);

}  // namespace rastrum
