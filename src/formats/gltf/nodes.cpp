#include "formats/gltf/nodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <map>
#include <numeric>

#include "core/portable_math.h"

namespace rastrum::gltf {
namespace {

using Children = std::vector<std::vector<size_t>>;

// Only for nodes that have a matrix and are animated as well, which glTF forbids but files do.
LocalTransform Decompose(const glm::dmat4& matrix) {
  LocalTransform transform{.translation = matrix[3]};
  glm::dmat3 axes(matrix);
  const double determinant = glm::determinant(axes);
  for (int i = 0; i < 3; ++i) transform.scale[i] = std::copysign(glm::length(axes[i]), determinant);
  if (determinant == 0) return transform;
  for (int i = 0; i < 3; ++i) axes[i] /= transform.scale[i];
  const glm::dquat rotation = glm::quat_cast(axes);
  transform.rotation = {rotation.x, rotation.y, rotation.z, rotation.w};
  return transform;
}

Node ReadNode(Asset& asset, Json json, const std::vector<Json>& meshes, size_t skin_count) {
  Node node{.name = std::string(json["name"].String("")),
            .transform = {json["translation"].Vector(glm::dvec3(0)),
                          json["rotation"].Vector(glm::dvec4(0, 0, 0, 1)),
                          json["scale"].Vector(glm::dvec3(1))},
            .mesh = json["mesh"].OptionalIndex(meshes.size()),
            .skin = json["skin"].OptionalIndex(skin_count)};
  glm::dmat4 matrix(1);
  json["matrix"].ReadNumbers({reinterpret_cast<double*>(&matrix), 16});
  if (matrix != glm::dmat4(1)) {
    node.matrix = matrix;
    node.transform = Decompose(matrix);
  }
  if (!node.mesh) return node;

  const Json mesh = meshes[*node.mesh];
  if (node.name.empty()) node.name = mesh["name"].String("");
  for (const Json weight : (json["weights"] ? json : mesh)["weights"].Items()) {
    node.morph_weights.push_back(weight.Float(0));
  }
  asset.Reserve(1, node.name.size() + node.morph_weights.size() * sizeof(float));
  return node;
}

// Each node below `roots` once, in the file's order with parents before their children.
std::vector<size_t> DepthFirst(const Children& children, const std::vector<size_t>& roots) {
  std::vector<size_t> order;
  std::vector<bool> seen(children.size());
  std::vector<size_t> stack(roots.rbegin(), roots.rend());
  while (!stack.empty()) {
    const size_t node = stack.back();
    stack.pop_back();
    if (seen[node]) continue;
    seen[node] = true;
    order.push_back(node);
    stack.insert(stack.end(), children[node].rbegin(), children[node].rend());
  }
  return order;
}

// Sets each node's parent and the graph's order. Fails unless the nodes form trees.
Children LinkNodes(const LoadContext& context, const std::vector<Json>& nodes,
                   AnimationGraph& graph) {
  Children children(graph.nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const Json index : nodes[i]["children"].Items()) {
      const size_t child = children[i].emplace_back(index.Index(nodes.size()));
      if (graph.nodes[child].parent) {
        index.Fail(fmt::format(
            "node {} is a child twice: nodes must form trees, with no cycle and no shared child",
            child));
      }
      graph.nodes[child].parent = i;
    }
  }
  std::vector<size_t> roots;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    if (!graph.nodes[i].parent) roots.push_back(i);
  }
  graph.parents_first = DepthFirst(children, roots);

  std::vector<size_t> depths(graph.nodes.size());
  for (const size_t i : graph.parents_first) {
    const std::optional<size_t> parent = graph.nodes[i].parent;
    depths[i] = 1 + (parent ? depths[*parent] : 0);
  }
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (depths[i] == 0) nodes[i].Fail("is in or below a cycle of nodes");
  }
  if (!depths.empty()) context.CheckNesting(std::ranges::max(depths));
  return children;
}

std::vector<size_t> SceneNodes(Json root, const Children& children, const AnimationGraph& graph) {
  const std::vector<Json> scenes = root["scenes"].Items();
  if (scenes.empty()) return graph.parents_first;
  std::vector<size_t> roots;
  for (const Json node :
       scenes[root["scene"].OptionalIndex(scenes.size()).value_or(0)]["nodes"].Items()) {
    roots.push_back(node.Index(children.size()));
  }
  return DepthFirst(children, roots);
}

// A camera that the file gets wrong should not cost the model, so bad values become automatic ones.
Camera ReadCamera(Json json) {
  const auto positive = [](double value) {
    return value > 0 ? std::optional(value) : std::nullopt;
  };
  Camera camera{.name = std::string(json["name"].String(""))};
  const bool orthographic = json["type"].Choice({"perspective", "orthographic"}) == 1;
  const Json lens = json[orthographic ? "orthographic" : "perspective"];
  if (orthographic) {
    const double half_height = std::abs(lens["ymag"].Number());
    camera.orthographic_height = positive(2 * half_height);
    if (half_height > 0) camera.aspect = positive(std::abs(lens["xmag"].Number()) / half_height);
    if (lens["znear"] && half_height > 0) camera.near = lens["znear"].Number();
  } else {
    const double degrees = portable::Degrees(lens["yfov"].Number());
    if (degrees > 0 && degrees < 180) camera.vertical_fov_degrees = degrees;
    camera.aspect = positive(lens["aspectRatio"].Number(0));
    camera.near = positive(lens["znear"].Number(0));
  }
  const double far =
      lens["zfar"].Number(orthographic ? 0 : std::numeric_limits<double>::infinity());
  if (far > camera.near.value_or(0)) camera.far = positive(far);
  return camera;
}

Light ReadLight(Json json) {
  Light light;
  light.type = static_cast<Light::Type>(json["type"].Choice({"directional", "point", "spot"}));
  light.color = json["color"].Vector(light.color);
  light.intensity = json["intensity"].Float(light.intensity);
  if (json["range"].Number(0) > 0) light.range = json["range"].Float(0);
  light.inner_cone_radians = json["spot"]["innerConeAngle"].Float(light.inner_cone_radians);
  light.outer_cone_radians = json["spot"]["outerConeAngle"].Float(light.outer_cone_radians);
  return light;
}

}  // namespace

AnimationGraph ReadNodes(Asset& asset) {
  const Json root = asset.root();
  const std::vector<Json> nodes = root["nodes"].Items();
  const std::vector<Json> meshes = root["meshes"].Items();
  const size_t skin_count = root["skins"].Items().size();
  AnimationGraph graph;
  graph.meshes.resize(meshes.size());
  if (nodes.empty()) {
    for (size_t i = 0; i < meshes.size(); ++i) graph.nodes.push_back({.mesh = i});
    graph.parents_first.resize(meshes.size());
    std::iota(graph.parents_first.begin(), graph.parents_first.end(), 0);
    graph.drawn = graph.parents_first;
    return graph;
  }
  asset.Reserve(nodes.size(), sizeof(Node));
  graph.nodes.reserve(nodes.size());
  for (const Json node : nodes) graph.nodes.push_back(ReadNode(asset, node, meshes, skin_count));
  const Children children = LinkNodes(asset.context(), nodes, graph);

  const std::vector<Json> cameras = root["cameras"].Items();
  const std::vector<Json> lights = root["extensions"]["KHR_lights_punctual"]["lights"].Items();
  std::map<size_t, size_t> first_node_of_camera;
  for (const size_t i : SceneNodes(root, children, graph)) {
    if (graph.nodes[i].mesh) graph.drawn.push_back(i);
    if (const Json camera = nodes[i]["camera"]) {
      first_node_of_camera.try_emplace(camera.Index(cameras.size()), i);
    }
    if (const Json light = nodes[i]["extensions"]["KHR_lights_punctual"]["light"]) {
      graph.lights.push_back({ReadLight(lights[light.Index(lights.size())]), i});
    }
  }
  for (const auto& [index, node] : first_node_of_camera) {
    Camera camera = ReadCamera(cameras[index]);
    if (camera.name.empty()) camera.name = graph.nodes[node].name;
    graph.cameras.push_back({std::move(camera), node});
  }
  return graph;
}

Instances::Instances(Asset& asset, Json extension) {
  const auto find = [&](const char* name, size_t width) -> std::optional<Accessor> {
    const Json index = extension["attributes"][name];
    if (!index) return std::nullopt;
    const Accessor accessor(asset, index, width, width);
    if (accessor.count() == 0 || (count_ != 0 && accessor.count() != count_)) {
      index.Fail(fmt::format("has the wrong number of instances, {}", accessor.count()));
    }
    count_ = accessor.count();
    return accessor;
  };
  translations_ = find("TRANSLATION", 3);
  rotations_ = find("ROTATION", 4);
  scales_ = find("SCALE", 3);
}

std::vector<glm::dmat4> Instances::Read() const {
  const auto read = [](const std::optional<Accessor>& accessor) {
    return accessor ? accessor->ReadAll<glm::vec4>() : std::vector<glm::vec4>();
  };
  std::vector<glm::dmat4> matrices;
  matrices.reserve(count_);
  const std::vector<glm::vec4> translations = read(translations_);
  const std::vector<glm::vec4> rotations = read(rotations_);
  const std::vector<glm::vec4> scales = read(scales_);
  for (size_t i = 0; i < count_; ++i) {
    LocalTransform transform;
    if (translations_) transform.translation = glm::dvec3(translations[i]);
    if (rotations_) transform.rotation = rotations[i];
    if (scales_) transform.scale = glm::dvec3(scales[i]);
    matrices.push_back(transform.Matrix());
  }
  return matrices;
}

}  // namespace rastrum::gltf
