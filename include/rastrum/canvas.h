// Drawing in screen coordinates: x runs right and y runs down, and pixel (x, y) is the square from
// (x, y) to (x + 1, y + 1), with its centre at (x + 0.5, y + 0.5).
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "rastrum/color.h"
#include "rastrum/image.h"
#include "rastrum/pipeline.h"

namespace rastrum {

struct Vertex {
  glm::vec2 position;
  Color color;
};

// The weights (u, v, w) for which p = u * p1 + v * p2 + w * p3. Each is the signed area that p
// makes with the side opposite its corner, over the whole area. They sum to 1, and p is inside when
// none is negative. A triangle of zero area has nothing inside, and gives (-1, 1, 1).
glm::vec3 GetBarycentricCoord(glm::vec2 p1, glm::vec2 p2, glm::vec2 p3, glm::vec2 p);

class GrowingMesh;

// Draws take effect in call order. Colours are interpolated and stored as given, with no gamma
// step, and one with alpha under 1 is blended over what is there. Whatever lies outside the canvas
// is cut off, and anything with a NaN or infinite position is skipped.
class Canvas {
 public:
  // Each side is from 1 to kMaxImageSide.
  Canvas(int width, int height, const Color& background = kTransparent);
  Canvas(const Canvas& other);
  Canvas(Canvas&& other) noexcept;
  Canvas& operator=(const Canvas& other);
  Canvas& operator=(Canvas&& other) noexcept;
  ~Canvas();

  int width() const { return target_.color.width(); }
  int height() const { return target_.color.height(); }

  void Clear(const Color& background = kTransparent);

  // The pixel that the position lies in.
  void DrawPixel(const Vertex& v);
  void DrawPixel(int x, int y, const Color& color) { DrawPixel({{x, y}, color}); }

  // One pixel thick, from the pixel that v1 lies in to the pixel that v2 lies in, both included.
  void DrawLine(const Vertex& v1, const Vertex& v2);

  // A triangle of either winding. Solid, it fills the pixels whose centres are inside with
  // u * c1 + v * c2 + w * c3. Triangles that share an edge leave no gap and share no pixel.
  void DrawPrimitive(const Vertex& v1, const Vertex& v2, const Vertex& v3,
                     Fill fill = Fill::kSolid);

  // Finishes the pending draws, all at once and on all threads.
  const Image& Pixels();

 private:
  template <class... Vertices>
  void Add(const Vertices&... vertices);
  void DropPending();

  Framebuffer target_;
  FrameSettings settings_;
  // The pending draws. Each has its turn for a depth, so the opaque ones can be drawn first, as one
  // mesh each of points, lines and triangles, however the calls alternate.
  std::vector<GrowingMesh> opaque_;
  std::vector<GrowingMesh> translucent_;
  int turns_ = 0;
};

}  // namespace rastrum
