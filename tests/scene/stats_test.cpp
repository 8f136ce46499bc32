#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "rastrum/scene_stats.h"
#include "rastrum/threads.h"
#include "scene/shapes.h"

namespace rastrum {
namespace {

TEST(Measure, CountsEveryPlacementInWorldSpace) {
  const Mesh box = Box();
  const std::vector<glm::vec3> corners = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const SceneStats stats =
      Measure({.objects = {{box},
                           {box, Placed({4e9, 0, 0}, -2)},
                           {Mesh({.topology = Topology::kLineLoop, .positions = corners})},
                           {Mesh({.topology = Topology::kPoints, .positions = corners})}}});
  EXPECT_EQ(stats.triangles, 24U);
  EXPECT_EQ(stats.lines, 3U);
  EXPECT_EQ(stats.points, 3U);
  EXPECT_EQ(stats.surface_area, 22 + 4 * 22);
  EXPECT_EQ(stats.bounds.value().min, glm::dvec3(0, -4, -6));
  EXPECT_EQ(stats.bounds.value().max, glm::dvec3(4e9, 2, 3));
}

TEST(Measure, LeavesOutUnusedAndNonFiniteVertices) {
  const Mesh mesh({.positions = {{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {9, 9, 9}, {NAN, 7, 7}},
                   .indices = {0, 1, 2, 0, 1, 4, 3}});
  const SceneStats stats = Measure({.objects = {{mesh}}});
  EXPECT_EQ(stats.triangles, 2U);
  EXPECT_EQ(stats.surface_area, 1);
  EXPECT_EQ(stats.bounds.value().max, glm::dvec3(2, 1, 0));
  EXPECT_FALSE(Measure({}).bounds);
  EXPECT_FALSE(Measure({.objects = {{mesh, Placed({0, INFINITY, 0})}}}).bounds);
}

TEST(Measure, SumsInTheSameOrderAtAnyThreadCount) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> coordinate(-1, 1);
  MeshData soup;
  soup.positions.resize(300'000);
  for (glm::vec3& p : soup.positions) p = {coordinate(random), coordinate(random), 0};
  const Scene scene{.objects = {{Mesh(soup)}, {Box()}}};
  const auto area = [&scene](int threads) {
    const ThreadLimit limit(threads);
    return Measure(scene).surface_area;
  };
  // The mean area of a random triangle in a square is 11/144 of the square's.
  EXPECT_NEAR(area(1), 22 + 100'000 * 4 * 11.0 / 144, 300);
  EXPECT_EQ(area(1), area(7));
}

}  // namespace
}  // namespace rastrum
