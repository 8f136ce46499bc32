// Morph targets and linear blend skinning.
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "core/mesh_state.h"
#include "core/parallel.h"
#include "scene/animation_graph.h"

namespace rastrum {
namespace {

constexpr size_t kVerticesPerTask = 4096;

// Some consecutive vertices of one deformation.
struct Task {
  size_t deformation;
  size_t begin;
  size_t end;
};

void Morph(const Deformation& deformation, const Task& task, MeshData& mesh) {
  const std::vector<MeshData>& targets = deformation.part->morph_targets;
  for (size_t i = 0; i < std::min(targets.size(), deformation.morph_weights.size()); ++i) {
    const float weight = deformation.morph_weights[i];
    if (weight == 0) continue;
    const auto add = [&](auto& values, const auto& offsets) {
      if (values.empty() || offsets.empty()) return;
      for (size_t v = task.begin; v < task.end; ++v) values[v] += weight * offsets[v];
    };
    add(mesh.positions, targets[i].positions);
    add(mesh.normals, targets[i].normals);
    add(mesh.tangents, targets[i].tangents);
    add(mesh.colors, targets[i].colors);
    add(mesh.uv0, targets[i].uv0);
    add(mesh.uv1, targets[i].uv1);
  }
}

// Stored weights are rounded, so they are scaled to sum to one. A vertex with none follows the
// skin's first joint.
glm::mat4 BlendJoints(const Deformation& deformation, size_t vertex) {
  glm::mat4 blend(0);
  float total = 0;
  for (const Influences& set : deformation.part->influences) {
    for (int i = 0; i < 4; ++i) {
      const float weight = set.weights[vertex][i];
      if (weight == 0) continue;
      blend += deformation.joint_matrices[set.joints[vertex][i]] * weight;
      total += weight;
    }
  }
  return total == 0 ? deformation.joint_matrices[0] : blend * (1 / total);
}

glm::vec3 UnitOr(glm::vec3 vector, glm::vec3 fallback) {
  const float length = glm::length(vector);
  return length > 0 ? vector * (1 / length) : fallback;
}

void ApplySkin(const Deformation& deformation, const Task& task, MeshData& mesh) {
  for (size_t v = task.begin; v < task.end; ++v) {
    const glm::mat4 blend = BlendJoints(deformation, v);
    mesh.positions[v] = blend * glm::vec4(mesh.positions[v], 1);
    if (mesh.normals.empty()) continue;

    // The cofactors are the inverse transpose times the determinant.
    const glm::mat3 linear(blend);
    const glm::mat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                              glm::cross(linear[0], linear[1]));
    const float sign = glm::dot(linear[0], cofactors[0]) < 0 ? -1.F : 1.F;
    mesh.normals[v] = UnitOr(cofactors * mesh.normals[v] * sign, mesh.normals[v]);
    if (mesh.tangents.empty()) continue;
    const glm::vec3 tangent(mesh.tangents[v]);
    mesh.tangents[v] = {UnitOr(linear * tangent, tangent), mesh.tangents[v].w * sign};
  }
}

}  // namespace

std::vector<Mesh> Deform(std::span<const Deformation> deformations) {
  std::vector<MeshData> copies(deformations.size());
  ParallelFor(2 * copies.size(), [&](size_t task, int /*worker*/) {
    // In two halves, since one mesh is often most of a scene.
    const MeshData& rest = deformations[task / 2].part->mesh.data();
    const auto copy = [&](auto... member) { ((copies[task / 2].*member = rest.*member), ...); };
    if (task % 2 == 0) {
      copy(&MeshData::positions, &MeshData::normals, &MeshData::tangents);
    } else {
      copy(&MeshData::topology, &MeshData::indices, &MeshData::colors, &MeshData::uv0,
           &MeshData::uv1);
    }
  });

  std::vector<Task> tasks;
  for (size_t i = 0; i < copies.size(); ++i) {
    const size_t vertices = copies[i].positions.size();
    for (size_t begin = 0; begin < vertices; begin += kVerticesPerTask) {
      tasks.push_back({i, begin, std::min(vertices, begin + kVerticesPerTask)});
    }
  }
  ParallelFor(tasks.size(), [&](size_t i, int /*worker*/) {
    const Task& task = tasks[i];
    const Deformation& deformation = deformations[task.deformation];
    Morph(deformation, task, copies[task.deformation]);
    if (!deformation.joint_matrices.empty()) ApplySkin(deformation, task, copies[task.deformation]);
  });

  std::vector<Mesh> meshes;
  for (size_t i = 0; i < copies.size(); ++i) {
    meshes.push_back(Mesh::State::Deformed(deformations[i].part->mesh, std::move(copies[i])));
  }
  return meshes;
}

}  // namespace rastrum
