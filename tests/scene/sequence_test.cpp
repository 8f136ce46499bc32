#include "rastrum/sequence.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <glm/gtc/matrix_inverse.hpp>
#include <iterator>
#include <sstream>

#include "rastrum/error.h"
#include "rastrum/image_io.h"
#include "rastrum/model_io.h"
#include "scene/shapes.h"

namespace rastrum {
namespace {

// The triangle (0, 0, 0), (1, 0, 0), (0, 1, 0) slides from x = 0 to x = 1 in one second.
Scene Slider() {
  constexpr std::string_view kText = R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "animations": [{"name": "slide", "samplers": [{"input": 1, "output": 2}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR"},
      {"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri":
      "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";
  return LoadModelFromMemory(std::as_bytes(std::span(kText)), {.format = "gltf"});
}

// How far from the picture's middle the vertices of any frame get, with 1 at its border.
double Reach(const Sequence& sequence) {
  double reach = 0;
  for (size_t frame = 0; frame < sequence.frame_count(); ++frame) {
    const auto [scene, cameras] = sequence.At(frame);
    const Object& object = scene.scene().objects[0];
    for (const glm::vec3& position : object.mesh.data().positions) {
      const glm::dvec4 p = glm::affineInverse(cameras[0].camera_to_world) * object.object_to_world *
                           glm::dvec4(position, 1);
      const double half_height =
          cameras[0].orthographic_height.value_or(-2 * p.z * std::tan(glm::radians(15.0))) / 2;
      reach = std::max({reach, std::abs(p.x) / half_height, std::abs(p.y) / half_height});
    }
  }
  return reach;
}

TEST(Sequence, TurnsAtOneDistanceAtWhichEveryFrameFits) {
  const Scene scene{.objects = {{Box()}}};
  for (const bool orthographic : {false, true}) {
    const Sequence turntable(scene, 1, {{.camera = Framing{.orthographic = orthographic}}},
                             {.turntable = 12});
    EXPECT_NEAR(Reach(turntable), 0.92, 1e-6);
    const Camera first = turntable.At(0).cameras[0];
    const Camera opposite = turntable.At(6).cameras[0];
    const glm::dvec4 middle = (first.camera_to_world[3] + opposite.camera_to_world[3]) / 2.0;
    EXPECT_NEAR(middle.x, 0.5, 1e-9);
    EXPECT_NEAR(middle.z, 1.5, 1e-9);
    EXPECT_EQ(first.orthographic_height, opposite.orthographic_height);
  }
  const Framing fixed{.eye = {{0, 1, 9}}, .target = {{0, 0, 0}}};
  const Camera quarter = Sequence(scene, 1, {{.camera = fixed}}, {.turntable = 4}).At(1).cameras[0];
  EXPECT_NEAR(glm::distance(quarter.camera_to_world[3], {9, 1, 0, 1}), 0, 1e-9);
}

TEST(Sequence, PlaysAnAnimationBeforeAStillCamera) {
  const Scene scene = Slider();
  const Sequence sequence(scene, 1, {{}}, {.animation = FindAnimation(scene, "slide"), .fps = 4});
  ASSERT_EQ(sequence.frame_count(), 4U);
  EXPECT_EQ(sequence.At(3).scene.scene().objects[0].object_to_world[3].x, 0.75);
  EXPECT_EQ(sequence.At(3).cameras[0].camera_to_world, sequence.At(0).cameras[0].camera_to_world);
  EXPECT_NEAR(Reach(sequence), 0.92, 1e-6);

  const Sequence held(scene, 1, {{}}, {.seconds = 0.5});
  EXPECT_EQ(held.frame_count(), 1U);
  EXPECT_EQ(held.At(0).scene.scene().objects[0].object_to_world[3].x, 0.5);
  EXPECT_EQ(FindAnimation(scene, "0"), 0U);
  EXPECT_THROW(FindAnimation(scene, "1"), Error);
  EXPECT_THROW(Sequence(scene, 1, {{}}, {.fps = 0}), Error);
}

double Overlap(const Image& a, const Image& b) {
  double both = 0;
  double either = 0;
  for (size_t i = 0; i < a.values().size(); ++i) {
    both += std::min(a.values()[i].a, b.values()[i].a) >= 128 ? 1 : 0;
    either += std::max(a.values()[i].a, b.values()[i].a) >= 128 ? 1 : 0;
  }
  return both / either;
}

TEST(Corpus, SilhouettesMatchTheKhronosReferences) {
  const char* corpus = std::getenv("RASTRUM_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "RASTRUM_CORPUS is not set";
  const std::filesystem::path root(corpus);
  std::ifstream table(root / "fidelity/SCENARIOS.tsv");
  std::string line;
  std::getline(table, line);
  int compared = 0;
  while (std::getline(table, line)) {
    std::istringstream row(line);
    const std::vector<std::string> cells{std::istream_iterator<std::string>(row), {}};
    const auto number = [&cells](size_t column) { return std::stod(cells.at(column)); };
    const auto point = [&](size_t x) {
      return glm::dvec3(number(x), number(x + 1), number(x + 2));
    };
    const PreparedScene scene = LoadModel(root / cells.at(1));
    const RenderOptions options{.width = std::stoi(cells.at(4)), .height = std::stoi(cells.at(5))};
    const Framing framing{.eye = point(13), .target = point(6), .vertical_fov_degrees = number(12)};
    const Image ours = Render(scene, FrameScene(scene, options.aspect(), framing), options);
    for (const auto& [column, renderer] : {std::pair(17, "gltf-sample-viewer"), {18, "filament"}}) {
      if (number(column) <= 0.99) continue;
      const Image reference = LoadImage(root / "fidelity" / (cells[0] + "." + renderer + ".webp"));
      ASSERT_EQ(reference.values().size(), ours.values().size());
      EXPECT_GE(Overlap(ours, reference), 0.98) << cells[0] << " by " << renderer;
      ++compared;
    }
  }
  EXPECT_GT(compared, 0);
}

}  // namespace
}  // namespace rastrum
