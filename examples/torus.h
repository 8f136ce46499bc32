// The model that the examples draw, and a view of it.
#pragma once

#include <cmath>
#include <numbers>
#include <utility>

#include "rastrum/pipeline.h"
#include "rastrum/transform.h"

inline rastrum::Mesh Torus() {
  constexpr uint32_t kSteps = 96;
  constexpr float kTurn = 2 * std::numbers::pi_v<float>;
  rastrum::MeshData data;
  for (uint32_t i = 0; i <= kSteps; ++i) {
    for (uint32_t j = 0; j <= kSteps; ++j) {
      const glm::vec2 uv = glm::vec2(i, j) / float{kSteps};
      const glm::vec3 centre(std::sin(uv.x * kTurn), 0, std::cos(uv.x * kTurn));
      const glm::vec3 normal =
          centre * std::cos(uv.y * kTurn) - glm::vec3(0, std::sin(uv.y * kTurn), 0);
      data.positions.push_back(centre + 0.4F * normal);
      data.normals.push_back(normal);
      data.uv0.push_back(uv);
      if (i == kSteps || j == kSteps) continue;
      const uint32_t here = i * (kSteps + 1) + j;
      const uint32_t next = here + kSteps + 1;
      data.indices.insert(data.indices.end(), {here, here + 1, next, next, here + 1, next + 1});
    }
  }
  return rastrum::Mesh(std::move(data));
}

inline rastrum::View TorusView() {
  return {rastrum::LookAt({0, 2.6, 3.4}, {0, -0.15, 0}), rastrum::Perspective(35, 4.0 / 3, 1, 10)};
}
