#include "rastrum/canvas.h"

#include <glm/common.hpp>
#include <utility>

namespace rastrum {
namespace {

// Pending draws are finished when they reach this many vertices, which bounds their memory.
constexpr size_t kMostPendingVertices = size_t{1} << 21;
constexpr size_t kVerticesPerBatch = 256;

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
    : settings_{.clear = background, .encoding = Encoding::kLinear} {
  CheckImageSize(width, height);
  target_.color = Image::Uninitialized(width, height);
}

void Canvas::Clear(const Color& background) {
  settings_.clear = background;
  pending_.clear();
  pending_cost_ = 0;
}

void Canvas::DrawPixel(const Vertex& v) { Add(Topology::kPoints, {AtPixelCentre(v)}); }

void Canvas::DrawLine(const Vertex& v1, const Vertex& v2) {
  Add(Topology::kLines, {AtPixelCentre(v1), AtPixelCentre(v2)});
}

void Canvas::DrawPrimitive(const Vertex& v1, const Vertex& v2, const Vertex& v3, Fill fill) {
  switch (fill) {
    case Fill::kSolid:
      Add(Topology::kTriangles, {v1, v2, v3});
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

void Canvas::Add(Topology topology, std::initializer_list<Vertex> vertices) {
  if (pending_cost_ >= kMostPendingVertices) Pixels();
  if (pending_.empty() || pending_.back().mesh.topology != topology) {
    pending_.push_back({.mesh = {.topology = topology}});
    pending_cost_ += kVerticesPerBatch;
  }
  Batch& batch = pending_.back();
  for (const Vertex& v : vertices) {
    batch.mesh.positions.emplace_back(v.position, 0);
    batch.mesh.colors.push_back(v.color);
    batch.blends |= v.color.a < 1;
  }
  pending_cost_ += vertices.size();
}

const Image& Canvas::Pixels() {
  if (pending_.empty() && !settings_.clear) return target_.color;

  // The pipeline's viewport transform undoes this exactly.
  glm::dmat4 pixels_to_clip(1);
  pixels_to_clip[0][0] = 2.0 / width();
  pixels_to_clip[1][1] = -2.0 / height();
  pixels_to_clip[3] = {-1, 1, 0, 1};

  std::vector<Draw> draws;
  draws.reserve(pending_.size());
  for (Batch& batch : std::exchange(pending_, {})) {
    draws.push_back({.mesh = Mesh(std::move(batch.mesh)),
                     .view = {.view_to_clip = pixels_to_clip},
                     .state = {.depth_test = DepthTest::kAlways,
                               .depth_write = false,
                               .blend = batch.blends ? Blend::kOver : Blend::kOff}});
  }
  pending_cost_ = 0;
  DrawFrame(draws, target_, settings_);
  settings_.clear.reset();
  return target_.color;
}

}  // namespace rastrum
