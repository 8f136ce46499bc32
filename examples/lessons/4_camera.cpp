// Lesson 4: matrices, camera and projection.
#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "lesson.h"
#include "rastrum/transform.h"

using glm::dmat4, glm::dvec3, glm::dvec4;

constexpr int kSize = 256;

// GLM takes a matrix column by column. This takes it as it is written on paper.
dmat4 Rows(dvec4 x, dvec4 y, dvec4 z, dvec4 w) { return glm::transpose(dmat4(x, y, z, w)); }

dmat4 WorldToView(dvec3 eye, dvec3 target) {
  const dvec3 back = glm::normalize(eye - target);
  const dvec3 right = glm::normalize(glm::cross(dvec3(0, 1, 0), back));
  const dvec3 up = glm::cross(back, right);
  return Rows({right, -glm::dot(right, eye)},  //
              {up, -glm::dot(up, eye)},        //
              {back, -glm::dot(back, eye)},    //
              {0, 0, 0, 1});
}

dmat4 ViewToClip(double focal, double near, double far) {
  return Rows({focal, 0, 0, 0},                                                    //
              {0, focal, 0, 0},                                                    //
              {0, 0, (far + near) / (near - far), 2 * far * near / (near - far)},  //
              {0, 0, -1, 0});
}

glm::vec2 ToScreen(const dmat4& object_to_clip, dvec3 position) {
  const dvec4 clip = object_to_clip * dvec4(position, 1);
  const dvec3 ndc = dvec3(clip) / clip.w;
  return {(1 + ndc.x) / 2 * kSize, (1 - ndc.y) / 2 * kSize};
}

int main() {
  // A cube from 0 to 1. Bits 0, 1 and 2 of a corner's number are its x, y and z.
  std::vector<glm::vec3> corners(8);
  for (int i = 0; i < 8; ++i) corners[i] = {i & 1, i >> 1 & 1, i >> 2};
  // Twice the size, and centred.
  const dmat4 object_to_world = Rows({2, 0, 0, -1}, {0, 2, 0, -1}, {0, 0, 2, -1}, {0, 0, 0, 1});

  bool same_pixels = true;
  std::vector<Figure> figures;
  for (const double focal : {1.5, 3.0, 24.0}) {
    const dvec3 eye = dvec3(1.0, 0.8, 1.8) * focal;
    const dmat4 object_to_clip =
        ViewToClip(focal, 0.5, 100) * WorldToView(eye, {0, 0, 0}) * object_to_world;

    const double fov_degrees = glm::degrees(2 * std::atan(1 / focal));
    const std::vector<rastrum::Draw> draws{
        {.mesh = rastrum::Mesh({.topology = rastrum::Topology::kPoints, .positions = corners}),
         .view = {rastrum::LookAt(eye, {0, 0, 0}), rastrum::Perspective(fov_degrees, 1, 0.5, 100)},
         .instances = {object_to_world}}};
    rastrum::Framebuffer target{.primitive = Grid<int32_t>(kSize, kSize)};
    rastrum::DrawFrame(draws, target);

    const auto screen = [&](int i) { return ToScreen(object_to_clip, corners[i]); };
    Figure& figure = figures.emplace_back(Image(kSize, kSize, kPaper));
    for (int i = 0; i < 8; ++i) {
      const glm::ivec2 pixel = glm::clamp(glm::ivec2(screen(i)), 0, kSize - 1);
      same_pixels &= target.primitive(pixel.x, pixel.y) == i;
      // Corner 0 is at the back.
      for (const int bit : {1, 2, 4}) {
        if ((i & bit) == 0) figure.Line(screen(i), screen(i | bit), i == 0 ? kGrey : kInk);
      }
    }
    for (int i = 0; i < 8; ++i) figure.Dot(screen(i), i == 7 ? kCoral : kSky);
  }
  Check(same_pixels, "the pipeline, with its own matrices, puts each corner in the same pixel");

  const dvec4 on_near = ViewToClip(1, 0.5, 100) * dvec4(0, 0, -0.5, 1);
  const dvec4 on_far = ViewToClip(1, 0.5, 100) * dvec4(0, 0, -100, 1);
  Check(std::abs(on_near.z / on_near.w + 1) + std::abs(on_far.z / on_far.w - 1) < 1e-12,
        "z / w is -1 on the near plane and 1 on the far plane");
  return Finish("4_camera", figures);
}
