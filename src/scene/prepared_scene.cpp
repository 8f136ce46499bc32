#include "rastrum/prepared_scene.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "rastrum/error.h"
#include "scene/edges.h"
#include "scene/point_spacing.h"
#include "scene/prepared_state.h"

namespace rastrum {
namespace {

// For geometry without a material. The blue-grey stands out on light and dark pages alike.
Material BareMaterial(bool has_vertex_colors) {
  if (has_vertex_colors) return {.base_color = kWhite, .roughness = 0.7F};
  return {.base_color = {0.42F, 0.49F, 0.6F, 1}, .roughness = 0.45F};
}

// The two bare materials are numbered after the scene's own.
size_t MaterialNumber(const Scene& scene, size_t object_index) {
  const Object& object = scene.objects[object_index];
  const size_t count = scene.materials.size();
  if (!object.material) return count + (object.mesh.attributes().colors ? 1 : 0);
  if (*object.material < count) return *object.material;
  throw Error(fmt::format("object {} has material {}, but the scene has {} materials", object_index,
                          *object.material, count));
}

Material NumberedMaterial(const Scene& scene, size_t number) {
  const size_t count = scene.materials.size();
  return number < count ? scene.materials[number] : BareMaterial(number > count);
}

}  // namespace

PreparedScene::State::State(Scene source, const State* earlier)
    : scene(std::move(source)),
      vertices(scene, earlier != nullptr ? &earlier->vertices : nullptr),
      bounds(vertices.WorldBounds()),
      unit_space(bounds.value_or(Bounds{})),
      spacings_(vertices.mesh_count()),
      edges_(vertices.mesh_count()) {
  std::map<size_t, size_t> used_materials;
  std::map<std::pair<size_t, size_t>, size_t> group_indices;
  for (size_t index = 0; index < scene.objects.size(); ++index) {
    const size_t number = MaterialNumber(scene, index);
    if (vertices.OfObject(index).empty()) continue;
    const auto [material, is_new_material] = used_materials.try_emplace(number, materials.size());
    if (is_new_material) materials.push_back(NumberedMaterial(scene, number));
    if (number == scene.materials.size()) plain_material = material->second;

    const Object& object = scene.objects[index];
    const size_t mesh = vertices.MeshOf(index);
    const auto [entry, is_new_group] = group_indices.try_emplace({mesh, number}, groups.size());
    if (is_new_group) groups.push_back({object.mesh, mesh, material->second});
    ObjectGroup& group = groups[entry->second];
    group.objects.push_back(index);
    group.objects_to_unit.push_back(unit_space.Placement(object.object_to_world));
  }
}

double PreparedScene::State::PointSpacingOf(size_t mesh_number) const {
  Spacing& spacing = spacings_[mesh_number];
  std::call_once(spacing.measured,
                 [&] { spacing.value = PointSpacing(vertices.OfMesh(mesh_number).positions()); });
  return spacing.value;
}

const Mesh& PreparedScene::State::EdgesOf(const ObjectGroup& group, bool features_only) const {
  EdgeLines& lines = edges_[group.mesh_number][features_only ? 1 : 0];
  std::call_once(lines.found, [&] {
    const Bounds& own = vertices.OfMesh(group.mesh_number).bounds();
    lines.mesh = std::make_unique<Mesh>(features_only ? FeatureEdges(group.mesh, own)
                                                      : AllEdges(group.mesh, own));
  });
  return *lines.mesh;
}

PreparedScene::PreparedScene(const Scene& scene) : state_(std::make_shared<const State>(scene)) {}

PreparedScene::PreparedScene(Scene scene, const PreparedScene& earlier)
    : state_(std::make_shared<const State>(std::move(scene), &earlier.state())) {}

const Scene& PreparedScene::scene() const { return state_->scene; }
const std::optional<Bounds>& PreparedScene::bounds() const { return state_->bounds; }

}  // namespace rastrum
