// The generated workloads. bench/README.md lists them.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/portable_math.h"
#include "harness/patterns.h"
#include "harness/shapes.h"
#include "harness/staging.h"
#include "harness/workload.h"
#include "rastrum/transform.h"

namespace rastrum::bench {
namespace {

int Scaled(int count, double scale) {
  return std::max(3, static_cast<int>(std::lround(count * scale)));
}

Workload Unshaded(MeshData mesh, bool depth_test) {
  return {.parts = {{.mesh = Mesh(std::move(mesh))}},
          .depth_test = depth_test,
          .encoding = Encoding::kLinear};
}

Workload Scattered(Scatter scatter, const WorkloadOptions& options) {
  Random random(options.seed);
  scatter.aspect = options.aspect();
  const bool opaque = scatter.alpha == 1;
  Workload workload = Unshaded(MakeScatter(scatter, random), opaque);
  if (!opaque) workload.parts[0].material.alpha_mode = AlphaMode::kBlend;
  return workload;
}

// A closed surface in one colour.
Part Plastic(MeshData mesh) {
  mesh.uv0 = {};
  mesh.tangents = {};
  return {
      .mesh = Mesh(std::move(mesh)),
      .shading = Shading::kBlinnPhong,
      .material = {.base_color = {0.8F, 0.5F, 0.3F, 1}, .roughness = 0.4F, .double_sided = false}};
}

// A million quads at scale 1.
MeshData DenseKnot(double scale, Random& random) {
  return MakeTube({.rings = Scaled(2500, std::sqrt(scale)),
                   .sides = Scaled(400, std::sqrt(scale)),
                   .radius = 0.34,
                   .knotted = true,
                   .bumpiness = 0.1},
                  random);
}

Workload Triangle(const WorkloadOptions& /*options*/) {
  return Unshaded({.positions = {{0, 0.95F, 0}, {-0.95F, -0.95F, 0}, {0.95F, -0.95F, 0}},
                   .colors = {kRed, kGreen, kBlue}},
                  false);
}

Workload Overdraw(const WorkloadOptions& options) {
  return Scattered({.count = 100, .radius = 1.5}, options);
}

Workload SmallTriangles(const WorkloadOptions& options) {
  return Scattered({.count = Scaled(100'000, options.scale), .radius = 0.014}, options);
}

Workload Blended(const WorkloadOptions& options) {
  return Scattered({.count = 60, .radius = 1.5, .alpha = 0.4F}, options);
}

Workload Lines(const WorkloadOptions& options) {
  return Scattered(
      {.topology = Topology::kLines, .count = Scaled(200'000, options.scale), .radius = 0.025},
      options);
}

Workload Pbr(const WorkloadOptions& options) {
  Random random(options.seed);
  const Mesh torus(
      MakeTube({.rings = 192, .sides = 96, .radius = 0.6, .uv_repeats = {3, 2}}, random));
  Workload workload =
      Stage({{.mesh = torus, .shading = Shading::kPbr, .material = PbrBrickMaterial(random)}},
            options.aspect(), {0, 0, 1});
  workload.lights.push_back({.type = Light::Type::kPoint,
                             .color = {1, 0.7F, 0.4F},
                             .intensity = 4,
                             .position = {0.5, 0.3, 2.2}});
  return workload;
}

Workload ImageBasedLight(const WorkloadOptions& options) {
  Workload workload = Pbr(options);
  workload.lights = {};
  workload.environment = Environment::Studio();
  return workload;
}

Workload Shadows(const WorkloadOptions& options) {
  Random random(options.seed);
  MeshData floor;
  AddWall(floor, {-5, -4, -1.5}, {10, 0, 0}, {0, 8, 0}, 1);
  floor.normals.assign(floor.positions.size(), {0, 0, 1});
  Workload workload = Stage({Plastic(DenseKnot(options.scale / 20, random)), Plastic(floor)},
                            options.aspect(), {0, 0, 1});
  workload.shadowed = {{-5, -4, -1.5}, {5, 4, 1.5}};
  return workload;
}

// A knot that a row of joints twists around the x axis.
Workload Skinned(const WorkloadOptions& options) {
  constexpr int kJoints = 32;
  Random random(options.seed);
  Part knot = Plastic(DenseKnot(options.scale / 20, random));
  for (int joint = 0; joint < kJoints; ++joint) {
    const double sine = portable::SinDegrees(joint - kJoints / 2.0);
    const double cosine = portable::CosDegrees(joint - kJoints / 2.0);
    knot.skin.joint_matrices.emplace_back(glm::mat3(1, 0, 0, 0, cosine, sine, 0, -sine, cosine));
  }
  for (const glm::vec3& position : knot.mesh.data().positions) {
    const float place = std::clamp(position.x / 8 + 0.5F, 0.F, 0.999F) * (kJoints - 3);
    const float t = place - std::floor(place);
    knot.skin.joints.push_back(glm::uvec4(0, 1, 2, 3) + static_cast<unsigned>(place));
    knot.skin.weights.push_back(glm::vec4(1 - t, 2 - t, 1 + t, t) / 4.F);
  }
  Workload workload = Stage({std::move(knot)}, options.aspect());
  // The twist takes it out of the tight depth range of its rest pose.
  workload.view.view_to_clip = Perspective(30, options.aspect(), 2, 50);
  return workload;
}

Workload DenseMesh(const WorkloadOptions& options) {
  Random random(options.seed);
  return Stage({Plastic(DenseKnot(options.scale, random))}, options.aspect());
}

Workload ShuffledMesh(const WorkloadOptions& options) {
  Random random(options.seed);
  MeshData mesh = DenseKnot(options.scale, random);
  ShuffleTriangles(mesh, random);
  return Stage({Plastic(std::move(mesh))}, options.aspect());
}

// Like a scan: neighbours in the list are near each other, with some noise.
Workload Points(const WorkloadOptions& options) {
  Random random(options.seed);
  const MeshData knot = DenseKnot(2 * options.scale, random);
  MeshData cloud{.topology = Topology::kPoints};
  for (size_t i = 0; i < knot.positions.size(); ++i) {
    cloud.positions.push_back(knot.positions[i] + glm::vec3(random.InCube(-0.004, 0.004)));
    cloud.colors.emplace_back(knot.normals[i] * 0.45F + 0.5F, 1);
  }
  const Part part{.mesh = Mesh(std::move(cloud))};
  return {
      .parts = {part}, .view = Stage({part}, options.aspect()).view, .encoding = Encoding::kLinear};
}

// City blocks on both sides of the eye and behind it, in one draw for each texture.
Workload Street(const WorkloadOptions& options) {
  constexpr float kPitch = 14;
  constexpr float kWidth = 9;
  constexpr float kTileSize = 4;
  Random random(options.seed);
  std::vector<MeshData> meshes(4);
  for (int row = -2; row < 30; ++row) {
    for (int column = -3; column < 3; ++column) {
      MeshData& mesh = meshes[random.Below(meshes.size())];
      const glm::vec3 up(0, random.Between(8, 24), 0);
      glm::vec3 corner =
          kPitch * glm::vec3(column, 0, -row) + glm::vec3((kPitch - kWidth) / 2, 0, 0);
      glm::vec3 right(kWidth, 0, 0);
      for (int wall = 0; wall < 4; ++wall) {
        AddWall(mesh, corner, right, up, kTileSize);
        corner += right;
        right = {right.z, 0, -right.x};
      }
    }
  }
  AddWall(meshes.emplace_back(), {-50, 0, 30}, {100, 0, 0}, {0, 0, -460}, kTileSize);

  Workload workload{.view = {LookAt({-0.8, 1.7, 2}, {1.5, 2.5, -20}),
                             Perspective(60, options.aspect(), 0.25, 500)}};
  for (MeshData& mesh : meshes) {
    workload.parts.push_back({.mesh = Mesh(std::move(mesh)),
                              .shading = Shading::kUnlit,
                              .material = BrickMaterial(random)});
  }
  return workload;
}

// A cloud of 400-triangle rings that overfills the view a little.
Workload Instances(const WorkloadOptions& options) {
  Random random(options.seed);
  Part rings = Plastic(MakeTube({.rings = 20, .sides = 10, .radius = 0.4}, random));
  rings.instances.resize(Scaled(3000, options.scale));
  for (glm::dmat4& instance : rings.instances) {
    const glm::dvec3 position = random.InCube(-1, 1) * glm::dvec3(20 * options.aspect(), 20, 15);
    const glm::dvec3 scale(random.Between(0.4, 0.9));
    instance = RandomPlacement(position, scale, random);
  }
  const View view{LookAt({0, 0, 55}, {0, 0, 0}), Perspective(40, options.aspect(), 30, 80)};
  return {.parts = {std::move(rings)}, .view = view, .lights = KeyAndFill(view)};
}

Workload Slivers(const WorkloadOptions& options) {
  Random random(options.seed);
  MeshData mesh;
  for (int rod = 0; rod < 100; ++rod) {
    const glm::dvec3 position = random.InCube(-1, 1) * glm::dvec3(1.5, 0.4, 0.5);
    const double radius = random.Between(0.02, 0.1);
    AddRod(mesh, Scaled(256, options.scale),
           RandomPlacement(position, {radius, radius, 0.8}, random));
  }
  return Stage({Plastic(std::move(mesh))}, options.aspect());
}

}  // namespace

std::vector<Recipe> GeneratedWorkloads() {
  return {{"triangle", Triangle},
          {"overdraw", Overdraw},
          {"small", SmallTriangles},
          {"blended", Blended},
          {"pbr", Pbr},
          {"mesh", DenseMesh},
          {"street", Street},
          {"instances", Instances},
          {"lines", Lines},
          {"points", Points},
          {.name = "ibl", .make = ImageBasedLight, .extra = true},
          {.name = "shadows", .make = Shadows, .extra = true},
          {.name = "skinning", .make = Skinned, .extra = true},
          {.name = "shuffled", .make = ShuffledMesh, .extra = true},
          {.name = "slivers", .make = Slivers, .extra = true}};
}

}  // namespace rastrum::bench
