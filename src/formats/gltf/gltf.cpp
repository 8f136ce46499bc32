// glTF 2.0 and GLB. Everything that the default scene needs is checked and counted first, from the
// JSON alone; only then is it read, in parallel.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/parallel.h"
#include "formats/ascii.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/nodes.h"
#include "formats/gltf/primitive.h"
#include "formats/readers.h"

namespace rastrum {
namespace gltf {
namespace {

constexpr auto kExtensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
});

void CheckRequiredExtensions(Asset& asset) {
  for (const Json name : asset.root()["extensionsRequired"].Items()) {
    if (std::ranges::find(kExtensions, name.String()) != kExtensions.end()) continue;
    asset.context().Fail(
        fmt::format("it requires the extension {}, which is not supported", Quoted(name.String())));
  }
}

struct MeshPlan {
  std::vector<Primitive> primitives;
  uint64_t count = 0;  // of triangles, lines and points
  uint64_t copy_bytes = 0;
  uint64_t morph_bytes = 0;
};

// One for each mesh; those that the scene does not show stay empty.
std::vector<MeshPlan> PlanMeshes(Asset& asset, const AnimationGraph& graph,
                                 MaterialReader& materials) {
  const std::vector<Json> meshes = asset.root()["meshes"].Items();
  std::vector<bool> shown(meshes.size());
  for (const size_t node : graph.drawn) shown[graph.nodes[node].mesh.value_or(0)] = true;

  std::vector<MeshPlan> plans(meshes.size());
  for (size_t i = 0; i < meshes.size(); ++i) {
    if (!shown[i]) continue;
    MeshPlan& plan = plans[i];
    for (const Json json : meshes[i]["primitives"].Items()) {
      const MaterialReader::Use use = materials.UseMaterialOf(json);
      Primitive primitive(asset, json, use.material, use.uv_sets);
      if (primitive.count() == 0) continue;
      plan.count = AddProduct(plan.count, 1, primitive.count());
      plan.copy_bytes = AddProduct(plan.copy_bytes, 1, primitive.copy_bytes());
      plan.morph_bytes = AddProduct(plan.morph_bytes, 1, primitive.morph_bytes());
      plan.primitives.push_back(std::move(primitive));
    }
  }
  return plans;
}

// The instances of each drawn node.
std::vector<Instances> PlanInstances(Asset& asset, const AnimationGraph& graph) {
  const std::vector<Json> nodes = asset.root()["nodes"].Items();
  std::vector<Instances> instances;
  instances.reserve(graph.drawn.size());
  for (const size_t i : graph.drawn) {
    instances.push_back(nodes.empty()
                            ? Instances()
                            : Instances(asset, nodes[i]["extensions"]["EXT_mesh_gpu_instancing"]));
  }
  return instances;
}

void CheckLimits(Asset& asset, const AnimationGraph& graph, const std::vector<MeshPlan>& plans,
                 const std::vector<Instances>& instances) {
  uint64_t primitives = 0;
  uint64_t objects = 0;
  uint64_t bytes = 0;
  for (const MeshPlan& plan : plans) {
    bytes = AddProduct(AddProduct(bytes, 1, plan.copy_bytes), 1, plan.morph_bytes);
  }
  for (size_t i = 0; i < graph.drawn.size(); ++i) {
    const Node& node = graph.nodes[graph.drawn[i]];
    const MeshPlan& plan = plans[node.mesh.value_or(0)];
    const size_t placements = std::max<size_t>(instances[i].count(), 1);
    primitives = AddProduct(primitives, placements, plan.count);
    objects = AddProduct(objects, placements, std::max<size_t>(plan.primitives.size(), 1));
    bytes = AddProduct(
        bytes, placements,
        sizeof(glm::dmat4) + plan.primitives.size() * (sizeof(Object) + node.name.size()));
    if (node.skin || !node.morph_weights.empty()) bytes = AddProduct(bytes, 1, plan.copy_bytes);
  }
  asset.context().CheckPrimitives(primitives);
  asset.context().CheckObjects(objects);
  asset.Reserve(1, bytes);
}

void ReadMeshes(std::vector<MeshPlan>& plans, AnimationGraph& graph) {
  std::vector<std::pair<Primitive*, MeshPart*>> jobs;
  for (size_t i = 0; i < plans.size(); ++i) {
    graph.meshes[i].resize(plans[i].primitives.size());
    for (size_t p = 0; p < plans[i].primitives.size(); ++p) {
      jobs.emplace_back(&plans[i].primitives[p], &graph.meshes[i][p]);
    }
  }
  ParallelFor(jobs.size(),
              [&](size_t i, int /*worker*/) { *jobs[i].second = jobs[i].first->Read(); });
}

void CheckPlacements(const LoadContext& context, const Scene& scene) {
  for (const Object& object : scene.objects) {
    const glm::dmat4& matrix = object.object_to_world;
    const glm::dvec4 sum = matrix[0] + matrix[1] + matrix[2] + matrix[3];
    if (std::isfinite(sum.x + sum.y + sum.z + sum.w)) continue;
    context.Fail(fmt::format("the transform of node {} is not finite", Quoted(object.name)));
  }
}

Scene Read(LoadContext& context) {
  Asset asset(context);
  CheckRequiredExtensions(asset);

  // Check and count.
  AnimationGraph graph = ReadNodes(asset);
  MaterialReader materials(asset);
  std::vector<MeshPlan> plans = PlanMeshes(asset, graph, materials);
  const std::vector<Instances> instances = PlanInstances(asset, graph);
  CheckLimits(asset, graph, plans, instances);

  // Read.
  ReadMeshes(plans, graph);
  for (size_t i = 0; i < instances.size(); ++i)
    graph.nodes[graph.drawn[i]].instances = instances[i].Read();
  ReadSkins(asset, graph);
  ReadAnimations(asset, graph);
  Scene scene = RestPose(std::move(graph));
  CheckPlacements(context, scene);
  scene.materials = materials.Finish();
  return scene;
}

}  // namespace
}  // namespace gltf

Scene ReadGltf(LoadContext& context) { return gltf::Read(context); }

}  // namespace rastrum
