#include "rastrum/canvas.h"

#include <glm/common.hpp>

#include "canvas/growing_mesh.h"

namespace rastrum {
namespace {

// Pending draws are finished when they reach one of these, which bounds their memory.
constexpr int kMostTurns = GrowingMesh::kMostPrimitives;
constexpr size_t kMostTranslucentMeshes = 1 << 12;

Vertex AtPixelCentre(const Vertex& v) { return {glm::floor(v.position) + 0.5F, v.color}; }

// Twice the signed area.
double Area(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

glm::vec3 GetBarycentricCoord(glm::vec2 p1, glm::vec2 p2, glm::vec2 p3, glm::vec2 p) {
  const double whole = Area(p1, p2, p3);
  if (whole == 0) return {-1, 1, 1};
  // Adding zero turns -0 into 0.
  return glm::dvec3(Area(p, p2, p3), Area(p, p3, p1), Area(p, p1, p2)) / whole + 0.0;
}

Canvas::Canvas(int width, int height, const Color& background)
    : settings_{.clear = background, .encoding = Encoding::kLinear},
      opaque_{GrowingMesh(1), GrowingMesh(2), GrowingMesh(3)} {
  CheckImageSize(width, height);
  target_.color = Image::Uninitialized(width, height);
}

Canvas::Canvas(const Canvas& other) = default;
Canvas::Canvas(Canvas&& other) noexcept = default;
Canvas& Canvas::operator=(const Canvas& other) = default;
Canvas& Canvas::operator=(Canvas&& other) noexcept = default;
Canvas::~Canvas() = default;

void Canvas::Clear(const Color& background) {
  settings_.clear = background;
  DropPending();
}

void Canvas::DropPending() {
  for (GrowingMesh& mesh : opaque_) mesh.Clear();
  translucent_.clear();
  turns_ = 0;
}

void Canvas::DrawPixel(const Vertex& v) { Add(AtPixelCentre(v)); }

void Canvas::DrawLine(const Vertex& v1, const Vertex& v2) {
  Add(AtPixelCentre(v1), AtPixelCentre(v2));
}

void Canvas::DrawPrimitive(const Vertex& v1, const Vertex& v2, const Vertex& v3, Fill fill) {
  switch (fill) {
    case Fill::kSolid:
      Add(v1, v2, v3);
      break;
    case Fill::kWireframe:
      DrawLine(v1, v2);
      DrawLine(v2, v3);
      DrawLine(v3, v1);
      break;
    case Fill::kPoints:
      for (const Vertex& v : {v1, v2, v3}) DrawPixel(v);
      break;
  }
}

template <class... Vertices>
void Canvas::Add(const Vertices&... vertices) {
  constexpr int kCorners = sizeof...(vertices);
  if (turns_ == kMostTurns || translucent_.size() == kMostTranslucentMeshes) Pixels();
  const bool opaque = ((vertices.color.a >= 1) && ...);
  if (!opaque && (translucent_.empty() || translucent_.back().corners() != kCorners)) {
    translucent_.emplace_back(kCorners);
  }
  GrowingMesh& mesh = opaque ? opaque_[kCorners - 1] : translucent_.back();
  mesh.Add(static_cast<float>(++turns_), vertices...);
}

const Image& Canvas::Pixels() {
  if (turns_ == 0 && !settings_.clear) return target_.color;

  // The pipeline's viewport transform undoes this exactly. Later turns are closer.
  glm::dmat4 pixels_to_clip(1);
  pixels_to_clip[0][0] = 2.0 / width();
  pixels_to_clip[1][1] = -2.0 / height();
  pixels_to_clip[2][2] = -1.0 / kMostTurns;
  pixels_to_clip[3] = {-1, 1, 1, 1};

  std::vector<Draw> draws;
  const auto add = [&](GrowingMesh& mesh, const DrawState& state) {
    if (mesh.empty()) return;
    draws.push_back(
        {.mesh = mesh.AsMesh(), .view = {.view_to_clip = pixels_to_clip}, .state = state});
  };
  // No depths are equal. Allowing for it keeps the pipeline from sorting the clusters by depth.
  for (GrowingMesh& mesh : opaque_) add(mesh, {.depth_test = DepthTest::kCloserOrEqual});
  const DepthTest behind_opaque = draws.empty() ? DepthTest::kAlways : DepthTest::kCloser;
  for (GrowingMesh& mesh : translucent_) {
    add(mesh, {.depth_test = behind_opaque, .depth_write = false, .blend = Blend::kOver});
  }
  if (draws.size() == 1) {
    draws[0].state.depth_test = DepthTest::kAlways;
    draws[0].state.depth_write = false;
  }
  DrawFrame(draws, target_, settings_);
  settings_.clear.reset();
  DropPending();
  return target_.color;
}

}  // namespace rastrum
