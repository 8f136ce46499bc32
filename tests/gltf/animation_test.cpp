#include "rastrum/animation.h"

#include <cmath>

#include "gltf/glb_builder.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

// Animates one property of `node`, with keys at 1 s and 3 s in accessor `first` and values in the
// next.
void Animate(GlbBuilder& glb, int first, int node, const std::string& path,
             const std::string& interpolation, const std::vector<float>& values) {
  glb.Floats("SCALAR", {1, 3});
  glb.Floats(path == "weights" ? "SCALAR" : path == "rotation" ? "VEC4" : "VEC3", values);
  glb.Append("animations", R"({"name":"Go","samplers":[{"input":)" + std::to_string(first) +
                               R"(,"output":)" + std::to_string(first + 1) +
                               R"(,"interpolation":")" + interpolation +
                               R"("}],"channels":[{"sampler":0,"target":{"node":)" +
                               std::to_string(node) + R"(,"path":")" + path + R"("}}]})");
}

glm::dvec3 VertexAt(const Scene& scene, size_t animation, double seconds, size_t vertex) {
  return WorldVertex(Pose(scene, animation, seconds).objects.at(0), vertex);
}

TEST(Pose, InterpolatesInThreeWaysAndHoldsTheEnds) {
  GlbBuilder glb;
  Animate(glb, 1, 0, "translation", "STEP", {2, 0, 0, 6, 0, 0});
  Animate(glb, 3, 0, "translation", "LINEAR", {2, 0, 0, 6, 0, 0});
  // (s - 1)^3 + (s - 1) + 2, whose slopes at the keys are 1 and 13.
  Animate(glb, 5, 0, "translation", "CUBICSPLINE",
          {9, 9, 9, 2, 0, 0, 1, 0, 0, 13, 0, 0, 12, 0, 0, 9, 9, 9});
  const Scene scene = glb.Load();
  ASSERT_EQ(Animations(scene).size(), 3);
  EXPECT_EQ(Animations(scene)[0].name, "Go");
  EXPECT_EQ(Animations(scene)[0].duration, 3);
  EXPECT_THAT(WorldVertex(scene.objects[0], 0), IsAt(0, 0, 0));
  EXPECT_THAT(VertexAt(scene, 0, 2.9, 0), IsAt(2, 0, 0));
  EXPECT_THAT(VertexAt(scene, 0, 3, 0), IsAt(6, 0, 0));
  EXPECT_THAT(VertexAt(scene, 1, 1.5, 0), IsAt(3, 0, 0));
  EXPECT_THAT(VertexAt(scene, 2, 1.5, 0), IsAt(2.625, 0, 0));
  EXPECT_THAT(VertexAt(scene, 2, -5, 0), IsAt(2, 0, 0));
  EXPECT_THAT(VertexAt(scene, 2, 50, 0), IsAt(12, 0, 0));
  EXPECT_THROW(Pose(scene, 3, 0), Error);
  EXPECT_THROW(Pose(scene, 0, NAN), Error);
  EXPECT_THROW(Pose(Scene(), 0, 0), Error);
}

TEST(Pose, TurnsEvenlyTheShortWayWithCamerasAndLights) {
  GlbBuilder glb;
  Animate(glb, 1, 1, "rotation", "LINEAR", {0, 0, 0, 1, 0, 0, -std::sqrt(0.75F), -0.5F});
  glb.Append("nodes", R"({"children":[0,2]},
    {"translation":[2,0,0],"camera":0,"extensions":{"KHR_lights_punctual":{"light":0}}})");
  glb.Set("cameras", R"([{"type":"perspective","perspective":{"yfov":1,"znear":1}}])");
  glb.Set("extensions", R"({"KHR_lights_punctual":{"lights":[{"type":"point"}]}})");
  const Scene rest = glb.Load();
  const Scene posed = Pose(rest, 0, 1.5);  // a quarter of 120 degrees
  EXPECT_THAT(WorldVertex(posed.objects[0], 1), IsAt(std::sqrt(0.75), 0.5, 0));
  EXPECT_THAT(posed.cameras.at(0).camera_to_world[3], IsAt(std::sqrt(3), 1, 0));
  EXPECT_THAT(posed.lights.at(0).position, IsAt(std::sqrt(3), 1, 0));
  EXPECT_EQ(&posed.objects[0].mesh.data(), &rest.objects[0].mesh.data());
}

TEST(Pose, MorphsFromDefaultOrAnimatedWeights) {
  GlbBuilder glb;
  glb.Floats("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0});
  glb.Floats("VEC3", {8, 0, 0, 0, 0, 0, 0, 0, 0});
  glb.Set("meshes", R"([{"weights":[0.5,0],"primitives":[{"attributes":{"POSITION":0},
    "targets":[{"POSITION":1},{"POSITION":2}]}]}])");
  glb.Append("nodes", R"({"mesh":0},{"mesh":0,"weights":[0,1]})");
  Animate(glb, 3, 0, "weights", "LINEAR", {0, 0, 0, 0.5});
  const Scene rest = glb.Load();
  EXPECT_THAT(WorldVertex(rest.objects[0], 0), IsAt(0, 0, 2));
  EXPECT_THAT(WorldVertex(rest.objects[2], 0), IsAt(8, 0, 0));
  EXPECT_EQ(&rest.objects[0].mesh.data(), &rest.objects[1].mesh.data());
  EXPECT_THAT(VertexAt(rest, 0, 1, 0), IsAt(0, 0, 0));
  EXPECT_THAT(VertexAt(rest, 0, 2, 0), IsAt(2, 0, 0));
  EXPECT_EQ(&Pose(rest, 0, 2).objects[1].mesh.data(), &rest.objects[1].mesh.data());
}

TEST(Pose, SkinsFollowTheirJointsAloneEvenFarAway) {
  GlbBuilder glb;
  glb.Array<uint8_t>("VEC4", 5121, {0, 99, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0});
  glb.Floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0});
  glb.Floats("VEC3", {1, 0, 0, 1, 0, 0, 1, 0, 0});
  glb.Floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,  1,  //
                      1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1});
  glb.Primitive(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"NORMAL":3})");
  glb.Set("nodes", R"([{"mesh":0,"skin":0,"translation":[5,5,5]},
    {"translation":[1e9,0,0],"children":[2]},{"translation":[0,0,3]}])");
  glb.Set("skins", R"([{"joints":[1,2],"inverseBindMatrices":4}])");
  Animate(glb, 5, 2, "rotation", "STEP", {0, 0, 0, 1, 0, 0, 1, 1});
  Animate(glb, 7, 0, "scale", "STEP", {1, 1, 1, 2, 2, 2});
  const Scene rest = glb.Load();
  EXPECT_THAT(WorldVertex(rest.objects[0], 1), IsAt(1e9 + 1, 0, 2));
  EXPECT_THAT(WorldVertex(rest.objects[0], 2), IsAt(1e9, 1, 1));
  const Object turned = Pose(rest, 0, 3).objects[0];
  EXPECT_THAT(WorldVertex(turned, 0), IsAt(1e9, 0, 0));
  EXPECT_THAT(WorldVertex(turned, 1), IsAt(1e9, 1, 2));
  EXPECT_THAT(turned.mesh.data().normals[1], IsAt(0, 1, 0));
  EXPECT_EQ(&Pose(rest, 1, 3).objects[0].mesh.data(), &rest.objects[0].mesh.data());
}

}  // namespace
}  // namespace rastrum
