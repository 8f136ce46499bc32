#include "models.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <map>
#include <tuple>
#include <utility>

#include "harness/staging.h"
#include "rastrum/model_io.h"
#include "rastrum/transform.h"

namespace rastrum::bench {
namespace {

Part ToPart(const Object& object, const Scene& scene) {
  Part part{.mesh = object.mesh,
            .shading = Shading::kBlinnPhong,
            .material = {.base_color = {0.7F, 0.7F, 0.7F, 1}},
            .instances = {}};
  if (object.material) {
    part.material = scene.materials[*object.material];
    part.shading = Shading::kPbr;
  }
  const Attributes has = object.mesh.attributes();
  const bool has_no_facing = !has.normals && object.mesh.corners_per_primitive() < 3;
  if (part.material.unlit || has_no_facing) part.shading = Shading::kUnlit;
  // OpenGL is given no way to derive tangents, and there is no ambient light to occlude.
  if (!has.normals || !has.tangents) part.material.normal_map = {};
  part.material.occlusion_map = {};
  return part;
}

// Placements of one mesh and material become instances, mirrored ones apart because OpenGL winds a
// whole draw one way. Parts are grouped by material, with the blended ones last.
std::vector<Part> ToParts(const Scene& scene) {
  using Key = std::tuple<bool, std::optional<size_t>, size_t, bool>;
  std::map<const MeshData*, size_t> mesh_numbers;
  std::map<Key, Part> groups;
  for (const Object& object : scene.objects) {
    Part part = ToPart(object, scene);
    const Key key{part.material.alpha_mode == AlphaMode::kBlend, object.material,
                  mesh_numbers.emplace(&object.mesh.data(), mesh_numbers.size()).first->second,
                  glm::determinant(object.object_to_world) < 0};
    Part& group = groups.try_emplace(key, std::move(part)).first->second;
    group.instances.push_back(object.object_to_world);
  }
  std::vector<Part> parts;
  parts.reserve(groups.size());
  for (auto& [key, part] : groups) parts.push_back(std::move(part));
  return parts;
}

Recipe FromOutside(std::string name, const std::string& path) {
  return {std::move(name), [path](const WorkloadOptions& options) {
            const Scene scene = LoadModel(path);
            return Stage(ToParts(scene), options.aspect(), scene.up);
          }};
}

Recipe SponzaFromInside(const std::string& path) {
  return {"sponza", [path](const WorkloadOptions& options) {
            const View view{LookAt({-9, 1.8, -0.8}, {9, 3.5, 0.6}),
                            Perspective(60, options.aspect(), 0.1, 40)};
            return Workload{
                .parts = ToParts(LoadModel(path)), .view = view, .lights = KeyAndFill(view)};
          }};
}

}  // namespace

Recipe ModelWorkload(const std::string& path) {
  return FromOutside(std::filesystem::path(path).filename().string(), path);
}

std::vector<Recipe> CorpusWorkloads(const std::string& folder) {
  return {FromOutside("bunny", folder + "/obj/stanford-bunny.obj"),
          FromOutside("igea", folder + "/ply/igea_triangles.ply"),
          FromOutside("cad", folder + "/stl/counter.unitsmm.STL"),
          FromOutside("engine", folder + "/gltf/2CylinderEngine/2CylinderEngine.glb"),
          FromOutside("helmet", folder + "/gltf/DamagedHelmet/DamagedHelmet.glb"),
          SponzaFromInside(folder + "/gltf/Sponza_LowPoly/Sponza_LowPoly.gltf")};
}

}  // namespace rastrum::bench
