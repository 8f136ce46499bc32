// Times 100,000 calls of Canvas::DrawPrimitive against one mesh of the same triangles.
#include <cstdio>
#include <vector>

#include "best_time.h"
#include "harness/random.h"
#include "rastrum/canvas.h"
#include "rastrum/threads.h"

namespace {

constexpr int kWidth = 1920;
constexpr int kHeight = 1080;
constexpr int kTriangles = 100'000;
constexpr int kRounds = 60;

std::vector<rastrum::Vertex> ScatterTriangles(double radius) {
  rastrum::bench::Random random(1);
  std::vector<rastrum::Vertex> vertices;
  for (int triangle = 0; triangle < kTriangles; ++triangle) {
    const glm::dvec2 centre{random.Between(0, kWidth), random.Between(0, kHeight)};
    for (int corner = 0; corner < 3; ++corner) {
      vertices.push_back(
          {centre + glm::dvec2(random.InCube(-radius, radius)), {random.InCube(0, 1), 1}});
    }
  }
  return vertices;
}

// In call order, as the canvas draws.
rastrum::Draw AsOneMesh(const std::vector<rastrum::Vertex>& vertices) {
  rastrum::MeshData data;
  for (const rastrum::Vertex& vertex : vertices) {
    data.positions.emplace_back(vertex.position, 0);
    data.colors.push_back(vertex.color);
  }
  glm::dmat4 pixels_to_clip(1);
  pixels_to_clip[0][0] = 2.0 / kWidth;
  pixels_to_clip[1][1] = -2.0 / kHeight;
  pixels_to_clip[3] = {-1, 1, 0, 1};
  return {.mesh = rastrum::Mesh(std::move(data)),
          .view = {.view_to_clip = pixels_to_clip},
          .state = {.depth_test = rastrum::DepthTest::kAlways, .depth_write = false}};
}

void DrawEach(const std::vector<rastrum::Vertex>& vertices, rastrum::Canvas& canvas) {
  for (size_t i = 0; i < vertices.size(); i += 3) {
    canvas.DrawPrimitive(vertices[i], vertices[i + 1], vertices[i + 2]);
  }
  canvas.Pixels();
}

bool Compare(double radius) {
  const std::vector<rastrum::Vertex> vertices = ScatterTriangles(radius);
  rastrum::Framebuffer target{.color = rastrum::Image(kWidth, kHeight)};
  rastrum::Canvas canvas(kWidth, kHeight);
  BestTime first_frame;
  BestTime later_frame;
  BestTime new_canvas;
  BestTime used_canvas;
  for (int round = 0; round < kRounds; ++round) {
    const rastrum::Draw draw = AsOneMesh(vertices);
    for (BestTime* time : {&first_frame, &later_frame, &later_frame}) {
      time->Run([&] {
        rastrum::DrawFrame({&draw, 1}, target, {.encoding = rastrum::Encoding::kLinear});
      });
    }
    canvas = rastrum::Canvas(kWidth, kHeight);
    for (BestTime* time : {&new_canvas, &used_canvas, &used_canvas}) {
      canvas.Clear();
      time->Run([&] { DrawEach(vertices, canvas); });
    }
  }
  const auto print = [radius](const char* frame, const BestTime& calls, const BestTime& mesh) {
    std::printf("| %.0f | %s | %.2f | %.2f | %.2f |\n", 2 * radius, frame, calls.milliseconds,
                mesh.milliseconds, calls.milliseconds / mesh.milliseconds);
  };
  print("first", new_canvas, first_frame);
  print("later", used_canvas, later_frame);
  return canvas.Pixels() == target.color;
}

}  // namespace

int main() {
  std::printf("threads: %d\n\n", rastrum::ThreadCount());
  std::printf("| size, px | frame | calls, ms | mesh, ms | ratio |\n|--:|---|--:|--:|--:|\n");
  for (const double radius : {2.0, 8.0, 32.0}) {
    if (Compare(radius)) continue;
    std::fprintf(stderr, "the canvas and the mesh give different pictures\n");
    return 1;
  }
}
