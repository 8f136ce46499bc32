#include "scene/edges.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "rastrum/framing.h"
#include "rastrum/render.h"
#include "scene/shapes.h"

namespace rastrum {
namespace {

double Ink(const Image& image) {
  return std::accumulate(image.values().begin(), image.values().end(), 0.0,
                         [](double sum, Rgba8 pixel) { return sum + pixel.a / 255.0; });
}

TEST(Edges, IgnoreSeamsAndWinding) {
  const Mesh box = Box();
  MeshData soup;
  for (size_t triangle = 0; triangle < box.primitive_count(); ++triangle) {
    std::array<uint32_t, 3> corners = box.Primitive(triangle);
    if (triangle % 3 == 0) std::swap(corners[0], corners[1]);
    const float rounding_error = 1e-8F * static_cast<float>(triangle);
    for (const uint32_t corner : corners) {
      soup.positions.push_back(box.data().positions[corner] + rounding_error);
    }
  }
  const Bounds bounds{{0, 0, 0}, {1, 2, 3}};
  for (const Mesh& mesh : {box, Mesh(soup)}) {
    EXPECT_EQ(FeatureEdges(mesh, bounds).primitive_count(), 12U);
    EXPECT_EQ(AllEdges(mesh, bounds).primitive_count(), 18U);
  }
  EXPECT_EQ(FeatureEdges(Square(), {{-1, -1, 0}, {1, 1, 0}}).primitive_count(), 4U);
}

TEST(Edges, AreWholeWhereSeenAndAbsentWhereHiddenAtAnyScale) {
  // The lines of a box that the camera sees, as a model of their own.
  const Mesh seen(
      {.topology = Topology::kLines,
       .positions = Box().data().positions,
       .indices = {7, 6, 7, 5, 7, 3, 4, 6, 4, 5, 2, 6, 2, 3, 1, 5, 1, 3, 6, 5, 7, 2, 3, 5}});
  for (const double scale : {1e-9, 1.0, 1e9}) {
    for (const bool orthographic : {false, true}) {
      const Scene scene{.objects = {{Box(), Placed({0, 0, 0}, scale)}}};
      const Camera camera = FrameScene(scene, 1, {.orthographic = orthographic});
      const double expected =
          Ink(Render(Scene{.objects = {{seen, Placed({0, 0, 0}, scale)}}}, camera));
      EXPECT_NEAR(Ink(Render(scene, camera, {.edges = Edges::kWireframe})), expected,
                  expected / 100);
    }
  }
}

TEST(Color, PaintsOnlyBareGeometry) {
  const Scene scene{.objects = {{Square(), Placed({-1, 0, 0})}, {Square(), Placed({1, 0, 0}), 0}},
                    .materials = {{.base_color = kGreen}}};
  const Image image = Render(scene, FrameScene(scene, 1, {.eye = {{0, 0, 9}}}),
                             {.shading = Shading::kUnlit, .color = Color(1, 0.2F, 0, 0.6F)});
  EXPECT_EQ(image(200, 256), (Rgba8{255, 51, 0, 153}));
  EXPECT_EQ(image(300, 256), (Rgba8{0, 255, 0, 255}));
}

}  // namespace
}  // namespace rastrum
