// A scene as plain data, from which both renderers are driven.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rastrum/pipeline.h"
#include "rastrum/shadows.h"
#include "rastrum/surface_shader.h"

namespace rastrum::bench {

// Four joints for each vertex, which move it anew in every frame.
struct Skinning {
  std::vector<glm::uvec4> joints{};
  std::vector<glm::vec4> weights{};
  std::vector<glm::mat4> joint_matrices{};  // rotations and translations; empty for no skin
};

// One draw. The material's alpha mode and sidedness decide blending and culling.
struct Part {
  Mesh mesh;
  // kUnlit, kBlinnPhong or kPbr. Unset shows the vertex colours as they are.
  std::optional<Shading> shading{};
  Material material{};
  std::vector<glm::dmat4> instances{glm::dmat4(1)};
  Skinning skin{};
};

struct Workload {
  std::vector<Part> parts{};
  View view{};                  // in perspective if anything is lit
  std::vector<Light> lights{};  // directional and point lights of unlimited range
  Environment environment{};    // for kPbr
  // If set, the first light, a directional one, draws a shadow map of this box in every frame.
  std::optional<ShadowBounds> shadowed{};
  bool depth_test = true;
  Encoding encoding = Encoding::kSrgb;
  int samples = 1;
};

inline constexpr int kShadowMapSide = 2048;

// The clear colour, as it is stored.
inline constexpr Rgba8 kBackground{32, 36, 44, 255};

// kBackground before it is encoded.
inline Color ClearColor(Encoding encoding) {
  const Color stored = Color(kBackground.r, kBackground.g, kBackground.b, kBackground.a) / 255.F;
  return encoding == Encoding::kSrgb ? SrgbToLinear(stored) : stored;
}

struct WorkloadOptions {
  int width = 1920;
  int height = 1080;
  uint64_t seed = 1;
  // Scales the primitive counts of the heavy workloads.
  double scale = 1;

  double aspect() const { return static_cast<double>(width) / height; }
};

struct Recipe {
  std::string name;
  std::function<Workload(const WorkloadOptions&)> make;
  bool extra = false;  // reported, but outside the mean and the minimum
};

// Every workload that needs no file.
std::vector<Recipe> GeneratedWorkloads();

}  // namespace rastrum::bench
