#include "rastrum/framing.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "rastrum/error.h"
#include "rastrum/transform.h"
#include "scene/shapes.h"

namespace rastrum {
namespace {

// The box around the projected vertices, from -1 to 1 across the picture. Its z is the distance.
Bounds Projected(const Scene& scene, const Camera& camera, double aspect = 1) {
  Bounds box{glm::dvec3(INFINITY), glm::dvec3(-INFINITY)};
  for (const Object& object : scene.objects) {
    for (const glm::vec3& position : object.mesh.data().positions) {
      const glm::dvec3 offset =
          object.object_to_world * glm::dvec4(position, 1) - camera.camera_to_world[3];
      const glm::dvec3 view = offset * glm::dmat3(camera.camera_to_world);
      const double top = camera.orthographic_height
                             ? *camera.orthographic_height / 2
                             : -view.z * std::tan(glm::radians(camera.vertical_fov_degrees / 2));
      const glm::dvec3 seen(view.x / top / aspect, view.y / top, -view.z);
      box = {glm::min(box.min, seen), glm::max(box.max, seen)};
    }
  }
  return box;
}

Scene Points(std::vector<glm::vec3> positions, const glm::dmat4& placement = glm::dmat4(1)) {
  return {.objects = {{Mesh({.topology = Topology::kPoints, .positions = std::move(positions)}),
                       placement}}};
}

glm::dvec3 Back(const Camera& camera) { return camera.camera_to_world[2]; }

TEST(FrameScene, FitsAndCentresTheProjectedVertices) {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> uniform(-1, 1);
  const auto vector = [&] { return glm::vec3{uniform(random), uniform(random), uniform(random)}; };
  for (int trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    const glm::vec3 size = vector();
    std::vector<glm::vec3> cloud(40);
    for (glm::vec3& point : cloud) point = vector() * size;
    const double scale = std::pow(1e20, uniform(random));
    const Scene scene = Points(cloud, Placed(glm::dvec3(vector()) * scale * 1e6, scale));
    const double aspect = std::pow(3.0, uniform(random));

    const Camera camera = FrameScene(scene, aspect, {.orthographic = trial % 2 == 0});
    const Bounds box = Projected(scene, camera, aspect);
    EXPECT_GT(box.min.z, 0);
    EXPECT_NEAR(std::max(box.size().x, box.size().y), 2 * 0.92, 1e-6);
    EXPECT_NEAR(box.center().x, 0, 0.01);
    EXPECT_NEAR(box.center().y, 0, 0.01);
  }
}

TEST(FrameScene, AnglesTurnAboutTheScenesUp) {
  Scene scene{.objects = {{Box()}}};
  const auto back = [&scene](double azimuth, double elevation) {
    return Back(FrameScene(scene, 1, {.azimuth_degrees = azimuth, .elevation_degrees = elevation}));
  };
  EXPECT_EQ(back(0, 0), glm::dvec3(0, 0, 1));
  EXPECT_EQ(back(90, 0), glm::dvec3(1, 0, 0));
  EXPECT_EQ(back(0, 90), glm::dvec3(0, 1, 0));
  EXPECT_EQ(FrameScene(scene, 1, {.elevation_degrees = 90}).camera_to_world[0].x, 1);
  scene.up = {0, 0, 1};
  EXPECT_EQ(back(0, 0), glm::dvec3(0, -1, 0));
  EXPECT_EQ(back(90, 0), glm::dvec3(1, 0, 0));
  EXPECT_EQ(back(0, -90), glm::dvec3(0, 0, -1));
}

TEST(FrameScene, KeepsAGivenEyeAndTarget) {
  const Scene scene{.objects = {{Box()}}};
  const glm::dvec3 eye(4, 5, -6);
  const Camera camera = FrameScene(scene, 2, {.eye = eye, .vertical_fov_degrees = 50});
  const glm::dmat4 product = LookAt(eye, {0.5, 1, 1.5}) * camera.camera_to_world;
  for (int i = 0; i < 4; ++i) EXPECT_LT(glm::distance(product[i], glm::dmat4(1)[i]), 1e-12);
  EXPECT_EQ(camera.vertical_fov_degrees, 50);
  EXPECT_EQ(Back(FrameScene(scene, 1, {.eye = {{0.5, 9, 1.5}}})), glm::dvec3(0, 1, 0));

  const glm::dvec3 corner(1, 2, 3);
  const Camera aimed = FrameScene(scene, 1, {.target = corner});
  EXPECT_LT(glm::length(glm::dvec2(Projected(Points({corner}), aimed).min)), 1e-12);
  const Bounds box = Projected(scene, aimed);
  EXPECT_NEAR(std::max({-box.min.x, -box.min.y, box.max.x, box.max.y}), 0.92, 1e-9);
}

TEST(FrameScene, ZoomMagnifies) {
  const Scene scene{.objects = {{Box()}}};
  for (const bool orthographic : {false, true}) {
    const auto width = [&](double zoom) {
      return Projected(scene, FrameScene(scene, 1, {.orthographic = orthographic, .zoom = zoom}))
          .size()
          .x;
    };
    EXPECT_NEAR(width(3), 3 * width(1), 1e-9);
  }
}

TEST(FrameScene, ShowsTheFrontOfASheetAndTheSideOfARod) {
  std::mt19937 random(3);
  std::normal_distribution<double> normal;
  for (int trial = 0; trial < 200; ++trial) {
    const glm::dvec3 axis{normal(random), normal(random), normal(random)};
    const glm::dmat4 turn =
        glm::rotate(Placed({0, 0, 0}, trial % 2 == 0 ? 1 : -1), 3 * normal(random), axis);
    const glm::dvec3 facing = turn[2];
    const Scene sheet{.objects = {{Square(), turn, 0}}, .materials = {{.double_sided = false}}};
    EXPECT_GE(glm::dot(Back(FrameScene(sheet)), facing), 0.6) << trial;
    const Scene rod = Points({{0, 0, 0}, {0, 0, 1}}, turn);
    EXPECT_GE(glm::length(glm::cross(Back(FrameScene(rod)), facing)), 0.6) << trial;
  }
}

TEST(FrameScene, CentresALonePoint) {
  const glm::vec3 point(3e20F, -1, 2);
  for (const bool orthographic : {false, true}) {
    const Camera camera =
        FrameScene(Points({point, {NAN, 0, 0}}), 1, {.orthographic = orthographic});
    const Bounds box = Projected(Points({point}), camera);
    EXPECT_GT(box.min.z, 0);
    EXPECT_LT(glm::length(glm::dvec2(box.min)), 1e-3);
  }
}

TEST(FrameScene, RefusesValuesOutOfRange) {
  const Scene scene{.objects = {{Box()}}};
  for (const Framing& framing : std::vector<Framing>{{.eye = {{0.5, 1, 1.5}}},
                                                     {.eye = glm::dvec3(NAN)},
                                                     {.target = glm::dvec3(INFINITY)},
                                                     {.up = glm::dvec3(0)},
                                                     {.azimuth_degrees = NAN},
                                                     {.elevation_degrees = 91},
                                                     {.vertical_fov_degrees = 180},
                                                     {.zoom = 0}}) {
    EXPECT_THROW(FrameScene(scene, 1, framing), Error);
  }
}

}  // namespace
}  // namespace rastrum
