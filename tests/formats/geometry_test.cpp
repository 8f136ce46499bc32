// Triangulation, normals and precision, which all the mesh formats share.
#include <fmt/core.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>
#include <random>

#include "formats/loading.h"
#include "rastrum/threads.h"

namespace rastrum {
namespace {

glm::vec3 FaceNormal(const Scene& scene, size_t triangle) {
  const auto corner = [&](int i) { return At(scene, &MeshData::positions, triangle, i); };
  return glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
}

TEST(Polygons, RandomStarsAreCoveredExactly) {
  std::mt19937 random(1);
  for (const int sides : {4, 5, 6, 7, 9, 16, 40, 300, 5000}) {
    std::string obj;
    std::string face = "f";
    std::vector<glm::dvec2> outline;
    for (int i = 0; i < sides; ++i) {
      const double angle = (sides % 2 == 0 ? 2 : -2) * std::numbers::pi * i / sides;
      const auto radius = static_cast<double>(1 + random() % 9);
      outline.emplace_back(radius * std::cos(angle), radius * std::sin(angle));
      obj += fmt::format("v {0} 2 {1}\nvt {0} {1}\n", outline.back().x, outline.back().y);
      face += fmt::format(" {}/{}", i + 1, i + 2);
    }
    double area = 0;
    for (int i = 0; i < sides; ++i) {
      area +=
          (outline[i].x * outline[(i + 1) % sides].y - outline[i].y * outline[(i + 1) % sides].x) /
          2;
    }
    const Scene scene = Parse("obj", fmt::format("vt 0 0\n{}{}\n", obj, face));
    EXPECT_EQ(Measure(scene).triangles, sides - 2);
    EXPECT_NEAR(Measure(scene).surface_area / std::abs(area), 1, 1e-5) << sides;
    const MeshData& mesh = scene.objects[0].mesh.data();
    for (size_t i = 0; i < mesh.positions.size(); ++i)
      EXPECT_EQ(mesh.uv0[i].x, mesh.positions[i].x);
  }
}

TEST(Polygons, ACombOfManyTeethIsFilled) {
  constexpr int kTeeth = 25'000;
  std::string obj = fmt::format("v 0 0 0\nv {} 0 0\n", 2 * kTeeth);
  for (int x = 2 * kTeeth; x > 0; x -= 2) {
    obj += fmt::format("v {0} 1 0\nv {1} 1 0\nv {1} 9 0\nv {2} 9 0\n", x, x - 1, x - 2);
  }
  obj += "f";
  for (int corner = 1; corner <= 4 * kTeeth + 2; ++corner) obj += fmt::format(" {}", corner);
  EXPECT_EQ(Measure(Parse("obj", obj + "\n")).surface_area, 10 * kTeeth);
}

TEST(Polygons, AHoleJoinedByABridgeStaysOpen) {
  const Scene scene = Parse("off",
                            "OFF 8 1 0\n0 0 0\n3 0 0\n3 3 0\n0 3 0\n1 1 0\n1 2 0\n2 2 0\n2 1 0\n"
                            "10 0 1 2 3 0 4 5 6 7 4\n");
  EXPECT_DOUBLE_EQ(Measure(scene).surface_area, 8);
}

// As text STL, with caps. Every third triangle is wound the other way.
std::string Cylinder(int sides) {
  std::string stl = "solid\n";
  int count = 0;
  const auto rim = [sides](int i, int z) {
    const double angle = 2 * std::numbers::pi * (i % sides) / sides;
    return fmt::format("vertex {} {} {}\n", std::cos(angle), std::sin(angle), z);
  };
  const auto add = [&](const std::string& a, const std::string& b, const std::string& c) {
    stl += "facet\n" + a + (++count % 3 == 0 ? c + b : b + c) + "endfacet\n";
  };
  for (int i = 0; i < sides; ++i) {
    add(rim(i, 0), rim(i + 1, 0), rim(i + 1, 5));
    add(rim(i, 0), rim(i + 1, 5), rim(i, 5));
    add("vertex 0 0 5\n", rim(i, 5), rim(i + 1, 5));
    add("vertex 0 0 0\n", rim(i + 1, 0), rim(i, 0));
  }
  return stl + "endsolid\n";
}

TEST(Normals, ACylinderIsRoundWithSharpRimsWhateverItsWinding) {
  for (const int sides : {12, 3000}) {
    const Scene scene = Parse("stl", Cylinder(sides));
    for (int triangle = 0; triangle < 4 * sides; ++triangle) {
      const glm::vec3 face = FaceNormal(scene, triangle);
      for (int corner = 0; corner < 3; ++corner) {
        const glm::vec3 position = At(scene, &MeshData::positions, triangle, corner);
        const glm::vec3 outward(position.x, position.y, 0);
        const glm::vec3 side = glm::dot(face, outward) > 0 ? outward : -outward;
        ASSERT_LT(glm::distance(At(scene, &MeshData::normals, triangle, corner),
                                triangle % 4 < 2 ? side : face),
                  2e-4)
            << sides << " sides, triangle " << triangle;
      }
    }
  }
}

TEST(Normals, SmoothingGroupsOverrideTheAngle) {
  const auto is_smooth = [](const std::string& tip, const std::string& first,
                            const std::string& second) {
    const Scene scene = Parse("obj", fmt::format("{}v {}\n{}\nf 1 2 3\n{}\nf 1 3 4\n",
                                                 kTriangleVertices, tip, first, second));
    return At(scene, &MeshData::normals, 0) == At(scene, &MeshData::normals, 1);
  };
  EXPECT_FALSE(is_smooth("0 0 1", "", ""));
  EXPECT_TRUE(is_smooth("0 0 1", "s 1", ""));
  EXPECT_TRUE(is_smooth("-1 0 0.1", "", ""));
  EXPECT_FALSE(is_smooth("-1 0 0.1", "s 1", "s 2"));
  EXPECT_FALSE(is_smooth("-1 0 0.1", "s off", ""));
  EXPECT_FALSE(is_smooth("1 0 0.1", "", ""));  // a knife edge is no flipped neighbour
}

TEST(Normals, SeamsDoNotShow) {
  const std::string roof =
      kTriangleVertices + "v -1 0 0.1\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 1/2 3/2 4/2\n";
  for (const std::string backs : {"", "f 1/2 4/2 3/2\nf 1/1 3/1 2/1\n"}) {
    const Scene scene = Parse("obj", roof + backs);
    EXPECT_EQ(At(scene, &MeshData::normals, 0), At(scene, &MeshData::normals, 1));
    EXPECT_NEAR(At(scene, &MeshData::normals, 0).x, 0.05, 0.001);
  }
}

TEST(Normals, GivenOnesAreKeptAndZeroOnesMade) {
  const Scene scene =
      Parse("obj", kTriangleVertices + "vn 0 3 4\nvn 0 0 0\nf 1//1 3//1 2//1\nf 1//2 3//2 2//2\n");
  EXPECT_EQ(At(scene, &MeshData::normals, 0), glm::vec3(0, 0.6, 0.8));
  EXPECT_EQ(FaceNormal(scene, 0), glm::vec3(0, 0, 1));
  EXPECT_EQ(At(scene, &MeshData::normals, 1), glm::vec3(0, 0, -1));
}

TEST(Precision, AnyScaleAndAnyDistanceFromTheOrigin) {
  for (const double size : {1e-60, 1e-12, 1.0, 1e60}) {
    for (const double start : {0.0, 1e8 * size}) {
      const std::string obj = fmt::format(
          "v 0 0 0\nv {0} {0} 0\nv {1} {0} 0\nv {0} {1} 0\nf 2 3 4\n", start, start + size);
      const Scene scene = Parse("obj", obj);
      EXPECT_NEAR(Measure(scene).surface_area / (size * size), 0.5, 1e-6) << obj;
      EXPECT_EQ(At(scene, &MeshData::normals, 0), glm::vec3(0, 0, 1));
    }
  }
}

// Large enough for several chunks, blocks and tasks.
TEST(LargeFiles, AllFormatsAndThreadCountsGiveTheSameTriangles) {
  constexpr int kSide = 90;
  const auto point = [](int x, int y) {
    return fmt::format("{} {} {}\n", x, y, (x * y % 7) * 0.125);
  };
  std::string obj;
  std::string stl = "solid\n";
  std::string vertices;
  std::string faces;
  for (int cell = 0; cell < kSide * kSide; ++cell) {
    const int x = cell % kSide;
    const int y = cell / kSide;
    stl += "facet\n";
    for (const std::string& corner :
         {point(x, y), point(x + 1, y), point(x + 1, y + 1), point(x, y + 1)}) {
      obj += "v " + corner;
      stl += "vertex " + corner;
      vertices += corner;
    }
    stl += "endfacet\n";
    obj += "f -4 \\\n-3 -2 -1\n";
    faces += fmt::format("4 {} {} {} {}\n", 4 * cell, 4 * cell + 1, 4 * cell + 2, 4 * cell + 3);
  }
  const std::vector<std::pair<std::string, std::string>> files = {
      {"obj", obj},
      {"stl", stl + "endsolid"},
      {"off", fmt::format("OFF\n{} {} 0\n{}{}", 4 * kSide * kSide, kSide * kSide, vertices, faces)},
      {"ply",
       fmt::format("ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float "
                   "y\nproperty float z\n"
                   "element face {}\nproperty list uchar int vertex_indices\nend_header\n{}{}",
                   4 * kSide * kSide, kSide * kSide, vertices, faces)}};
  std::vector<glm::vec3> first;
  for (const auto& [format, text] : files) {
    for (const int threads : {1, 5}) {
      const ThreadLimit limit(threads);
      const Scene scene = Parse(format, text);
      ASSERT_EQ(Measure(scene).triangles, 2 * kSide * kSide);
      const MeshData& mesh = scene.objects[0].mesh.data();
      std::vector<glm::vec3> corners;
      for (const uint32_t index : mesh.indices)
        corners.insert(corners.end(), {mesh.positions[index], mesh.normals[index]});
      if (first.empty()) first = corners;
      EXPECT_TRUE(corners == first) << format << " on " << threads;
    }
  }
}

}  // namespace
}  // namespace rastrum
