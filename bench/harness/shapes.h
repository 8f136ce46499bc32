// The meshes of the generated workloads.
#pragma once

#include <glm/mat4x4.hpp>

#include "harness/random.h"
#include "rastrum/mesh.h"

namespace rastrum::bench {

// Coloured triangles or lines all over clip space, in no order.
struct Scatter {
  Topology topology = Topology::kTriangles;
  int count = 0;
  double radius = 0;  // the farthest that a corner is from its centre, in half image heights
  double aspect = 1;
  float alpha = 1;
};
MeshData MakeScatter(const Scatter& scatter, Random& random);

// A closed tube around the z axis, with normals, tangents and texture coordinates.
struct Tube {
  int rings = 0;
  int sides = 0;
  double radius = 0;
  bool knotted = false;  // follows a trefoil knot instead of the unit circle
  double bumpiness = 0;  // as a share of the radius
  glm::vec2 uv_repeats{1};
};
MeshData MakeTube(const Tube& tube, Random& random);

// Adds a cylinder as CAD programs cut it: slivers from end to end, and a fan on each end. It has
// radius 1 and runs from z = -1 to 1 before it is placed.
void AddRod(MeshData& mesh, int sides, const glm::dmat4& placement);

// Adds a textured rectangle. Seen from its front, `right` and `up` lead away from `corner`.
void AddWall(MeshData& mesh, glm::vec3 corner, glm::vec3 right, glm::vec3 up, float tile_size);

void ShuffleTriangles(MeshData& mesh, Random& random);

// Scales, turns at random and moves to `position`.
glm::dmat4 RandomPlacement(const glm::dvec3& position, const glm::dvec3& scale, Random& random);

}  // namespace rastrum::bench
