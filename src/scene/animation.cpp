// Turns a node graph, at rest or at a moment of an animation, into a flat scene.
#include "rastrum/animation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <map>
#include <tuple>

#include "rastrum/error.h"
#include "scene/animation_graph.h"

namespace rastrum {
namespace {

struct PosedNode {
  glm::dmat4 to_world{1};
  bool moved = false;                                 // the channels move it or an ancestor
  std::optional<std::vector<float>> morph_weights{};  // if the channels set them
  std::vector<Mesh> meshes{};                         // if its mesh was deformed anew
};

std::vector<PosedNode> PoseNodes(const AnimationGraph& graph, std::span<const Channel> channels,
                                 double seconds) {
  std::vector<PosedNode> posed(graph.nodes.size());
  std::vector<LocalTransform> transforms(graph.nodes.size());
  for (size_t i = 0; i < transforms.size(); ++i) transforms[i] = graph.nodes[i].transform;

  for (const Channel& channel : channels) {
    const std::vector<double> value = channel.Sample(seconds);
    LocalTransform& transform = transforms[channel.node];
    switch (channel.property) {
      case Channel::Property::kMorphWeights:
        posed[channel.node].morph_weights.emplace(value.begin(), value.end());
        continue;
      case Channel::Property::kTranslation:
        transform.translation = {value[0], value[1], value[2]};
        break;
      case Channel::Property::kRotation:
        transform.rotation = {value[0], value[1], value[2], value[3]};
        break;
      case Channel::Property::kScale:
        transform.scale = {value[0], value[1], value[2]};
        break;
    }
    posed[channel.node].moved = true;
  }

  for (const size_t i : graph.parents_first) {
    const Node& node = graph.nodes[i];
    posed[i].to_world = node.matrix && !posed[i].moved ? *node.matrix : transforms[i].Matrix();
    if (!node.parent) continue;
    posed[i].to_world = posed[*node.parent].to_world * posed[i].to_world;
    posed[i].moved |= posed[*node.parent].moved;
  }
  return posed;
}

// Joints alone place a skinned mesh. Its vertices are kept relative to the first joint, so that
// floats suffice far from the origin, and a mirrored skeleton stays a mirrored object.
glm::dmat4 SkinToWorld(const Skin& skin, std::span<const PosedNode> posed) {
  const glm::dmat4& root = posed[skin.joints[0]].to_world;
  glm::dmat4 to_world(1);
  to_world[3] = glm::dvec4(glm::dvec3(root[3]), 1);
  if (glm::determinant(glm::dmat3(root * glm::dmat4(skin.inverse_bind_matrices[0]))) < 0) {
    to_world[0].x = -1;
  }
  return to_world;
}

std::vector<glm::mat4> JointMatrices(const Skin& skin, std::span<const PosedNode> posed) {
  const glm::dmat4 world_to_skin = glm::inverse(SkinToWorld(skin, posed));
  std::vector<glm::mat4> matrices(skin.joints.size());
  for (size_t i = 0; i < matrices.size(); ++i) {
    matrices[i] =
        world_to_skin * posed[skin.joints[i]].to_world * glm::dmat4(skin.inverse_bind_matrices[i]);
  }
  return matrices;
}

// Gives new meshes to the nodes whose rest meshes are missing or no longer right. Nodes that deform
// one part alike share the result.
void DeformMeshes(const AnimationGraph& graph, std::span<PosedNode> posed) {
  std::vector<std::vector<glm::mat4>> joint_matrices(graph.skins.size());
  std::vector<bool> skin_moved(graph.skins.size());
  for (size_t i = 0; i < graph.skins.size(); ++i) {
    joint_matrices[i] = JointMatrices(graph.skins[i], posed);
    skin_moved[i] = std::ranges::any_of(graph.skins[i].joints,
                                        [&](size_t joint) { return posed[joint].moved; });
  }

  std::vector<Deformation> deformations;
  std::map<std::tuple<const MeshPart*, const glm::mat4*, std::vector<float>>, size_t> known;
  std::vector<std::pair<Mesh*, size_t>> destinations;
  for (const size_t i : graph.drawn) {
    const Node& node = graph.nodes[i];
    const std::vector<MeshPart>& parts = graph.meshes[node.mesh.value_or(0)];
    const std::optional<std::vector<float>>& new_weights = posed[i].morph_weights;
    const std::vector<float>& weights = new_weights ? *new_weights : node.morph_weights;
    const bool morphed = std::ranges::any_of(weights, [](float weight) { return weight != 0; });
    const bool changed = new_weights || (node.skin && skin_moved[*node.skin]);
    if (!changed && !node.rest_meshes.empty()) continue;
    if (!node.skin && !morphed && node.rest_meshes.empty()) continue;

    posed[i].meshes.reserve(parts.size());
    for (const MeshPart& part : parts) {
      posed[i].meshes.push_back(part.mesh);
      Deformation deformation{.part = &part};
      if (morphed && !part.morph_targets.empty()) deformation.morph_weights = weights;
      if (node.skin && !part.influences.empty())
        deformation.joint_matrices = joint_matrices[*node.skin];
      if (deformation.morph_weights.empty() && deformation.joint_matrices.empty()) continue;
      const auto [entry, is_new] = known.try_emplace(
          {&part, deformation.joint_matrices.data(), weights}, deformations.size());
      if (is_new) deformations.push_back(deformation);
      destinations.emplace_back(&posed[i].meshes.back(), entry->second);
    }
  }
  const std::vector<Mesh> deformed = Deform(deformations);
  for (const auto& [mesh, deformation] : destinations) *mesh = deformed[deformation];
}

std::vector<Object> PlaceObjects(const AnimationGraph& graph, std::span<const PosedNode> posed) {
  size_t count = 0;
  for (const size_t i : graph.drawn) {
    const Node& node = graph.nodes[i];
    count +=
        graph.meshes[node.mesh.value_or(0)].size() * std::max<size_t>(node.instances.size(), 1);
  }
  std::vector<Object> objects;
  objects.reserve(count);
  for (const size_t i : graph.drawn) {
    const Node& node = graph.nodes[i];
    const std::vector<MeshPart>& parts = graph.meshes[node.mesh.value_or(0)];
    const std::vector<Mesh>& deformed =
        posed[i].meshes.empty() ? node.rest_meshes : posed[i].meshes;
    for (size_t p = 0; p < parts.size(); ++p) {
      const Mesh& mesh = deformed.empty() ? parts[p].mesh : deformed[p];
      const glm::dmat4 to_world = node.skin && !parts[p].influences.empty()
                                      ? SkinToWorld(graph.skins[*node.skin], posed)
                                      : posed[i].to_world;
      if (node.instances.empty()) objects.push_back({mesh, to_world, parts[p].material, node.name});
      for (const glm::dmat4& instance : node.instances) {
        objects.push_back({mesh, to_world * instance, parts[p].material, node.name});
      }
    }
  }
  return objects;
}

// Keeps the position, the way that -Z points and, as nearly as it can, the way that +Y points.
glm::dmat4 WithoutScale(const glm::dmat4& matrix) {
  const glm::dvec3 back(matrix[2]);
  const glm::dvec3 right = glm::cross(glm::dvec3(matrix[1]), back);
  glm::dmat4 rigid(1);
  if (glm::length(right) > 0) {
    const glm::dvec3 x = glm::normalize(right);
    const glm::dvec3 z = glm::normalize(back);
    rigid = glm::dmat3(x, glm::cross(z, x), z);
  }
  rigid[3] = glm::dvec4(glm::dvec3(matrix[3]), 1);
  return rigid;
}

Scene Flatten(const AnimationGraph& graph, std::span<const PosedNode> posed) {
  Scene scene{.objects = PlaceObjects(graph, posed)};
  for (const auto& [camera, node] : graph.cameras) {
    scene.cameras.emplace_back(camera).camera_to_world = WithoutScale(posed[node].to_world);
  }
  for (const auto& [light, node] : graph.lights) {
    const glm::dmat4 to_world = WithoutScale(posed[node].to_world);
    Light& placed = scene.lights.emplace_back(light);
    placed.position = to_world[3];
    placed.direction = -to_world[2];
  }
  return scene;
}

}  // namespace

glm::dmat4 LocalTransform::Matrix() const {
  const double norm = glm::dot(rotation, rotation);
  const glm::dvec4& q = rotation;
  const glm::dvec4 s = norm > 0 ? q * (2 / norm) : glm::dvec4(0);
  const glm::dvec4 x(1 - s.y * q.y - s.z * q.z, s.x * q.y + s.w * q.z, s.x * q.z - s.w * q.y, 0);
  const glm::dvec4 y(s.x * q.y - s.w * q.z, 1 - s.x * q.x - s.z * q.z, s.y * q.z + s.w * q.x, 0);
  const glm::dvec4 z(s.x * q.z + s.w * q.y, s.y * q.z - s.w * q.x, 1 - s.x * q.x - s.y * q.y, 0);
  return {x * scale.x, y * scale.y, z * scale.z, glm::dvec4(translation, 1)};
}

Scene RestPose(AnimationGraph graph) {
  std::vector<PosedNode> posed = PoseNodes(graph, {}, 0);
  DeformMeshes(graph, posed);
  Scene scene = Flatten(graph, posed);
  if (graph.animations.empty()) return scene;
  for (const size_t i : graph.drawn) graph.nodes[i].rest_meshes = std::move(posed[i].meshes);
  scene.animation_graph = std::make_shared<AnimationGraph>(std::move(graph));
  return scene;
}

std::vector<AnimationInfo> Animations(const Scene& scene) {
  std::vector<AnimationInfo> list;
  if (!scene.animation_graph) return list;
  for (const Animation& animation : scene.animation_graph->animations)
    list.push_back(animation.info);
  return list;
}

Scene Pose(const Scene& scene, size_t animation, double seconds) {
  const size_t count = scene.animation_graph ? scene.animation_graph->animations.size() : 0;
  if (animation >= count) {
    throw Error(fmt::format("there is no animation {}: the model has {}", animation, count));
  }
  if (!std::isfinite(seconds)) throw Error("the time in an animation must be a finite number");

  const AnimationGraph& graph = *scene.animation_graph;
  std::vector<PosedNode> posed = PoseNodes(graph, graph.animations[animation].channels, seconds);
  DeformMeshes(graph, posed);
  Scene result = Flatten(graph, posed);
  result.materials = scene.materials;
  result.up = scene.up;
  result.animation_graph = scene.animation_graph;
  return result;
}

}  // namespace rastrum
