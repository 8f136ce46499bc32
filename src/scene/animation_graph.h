// A model as it is authored: a forest of nodes, with skins, morph targets and animations. The terms
// and rules are glTF's. Whoever builds a graph checks it, so every index here is in range.
#pragma once

#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rastrum/animation.h"
#include "rastrum/scene.h"

namespace rastrum {

struct LocalTransform {
  glm::dvec3 translation{0};
  glm::dvec4 rotation{0, 0, 0, 1};  // a quaternion, real part last, of any length
  glm::dvec3 scale{1};

  glm::dmat4 Matrix() const;
};

// Four joints for each vertex. A joint whose weight is zero may be out of range.
struct Influences {
  std::vector<glm::uvec4> joints{};
  std::vector<glm::vec4> weights{};
};

// A mesh with one material, and what can deform it.
struct MeshPart {
  Mesh mesh{};
  size_t material = 0;
  std::vector<MeshData> morph_targets{};  // each holds offsets for some of the vertex arrays
  std::vector<Influences> influences{};
};

struct Skin {
  std::vector<size_t> joints{};  // nodes
  std::vector<glm::mat4> inverse_bind_matrices{};
};

struct Node {
  std::string name{};
  std::optional<size_t> parent{};
  LocalTransform transform{};
  std::optional<glm::dmat4> matrix{};  // stands for `transform` until that is animated
  std::optional<size_t> mesh{};
  std::optional<size_t> skin{};
  std::vector<float> morph_weights{};
  std::vector<glm::dmat4> instances{};  // if there are any, the mesh is placed at each
  std::vector<Mesh> rest_meshes{};      // the mesh's parts as deformed without any animation
};

// A camera or a light, and the node that places it.
template <class T>
struct Attached {
  T value;
  size_t node;
};

// The keys of one property of one node.
struct Channel {
  enum class Property { kTranslation, kRotation, kScale, kMorphWeights };
  enum class Interpolation { kStep, kLinear, kCubicSpline };

  size_t node = 0;
  Property property = Property::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  std::shared_ptr<const std::vector<float>> times{};  // at least one, never decreasing
  // For each time a value or, for a spline, an in-tangent, a value and an out-tangent.
  std::shared_ptr<const std::vector<float>> values{};

  std::vector<double> Sample(double seconds) const;
};

struct Animation {
  AnimationInfo info{};
  std::vector<Channel> channels{};
};

struct AnimationGraph {
  std::vector<Node> nodes{};
  std::vector<size_t> parents_first{};  // every node
  std::vector<size_t> drawn{};          // the nodes of the scene that have a mesh
  std::vector<std::vector<MeshPart>> meshes{};
  std::vector<Skin> skins{};
  std::vector<Attached<Camera>> cameras{};
  std::vector<Attached<Light>> lights{};
  std::vector<Animation> animations{};
};

// The objects, cameras and lights without any animation. Fills in each node's `rest_meshes`, and
// keeps the graph in the scene if it has animations.
Scene RestPose(AnimationGraph graph);

// One part to morph and then skin. Either list may be empty.
struct Deformation {
  const MeshPart* part = nullptr;
  std::span<const float> morph_weights{};
  std::span<const glm::mat4> joint_matrices{};
};

// Works in parallel, within meshes and across them.
std::vector<Mesh> Deform(std::span<const Deformation> deformations);

}  // namespace rastrum
