#include "harness/shapes.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <vector>

#include "core/portable_math.h"

namespace rastrum::bench {
namespace {

// Quads are listed in bands this wide, so that neighbours in the list share vertices, as they do
// in a mesh that has been optimised for drawing.
constexpr int kBandWidth = 16;

glm::dvec2 OnCircle(double turns) {
  return {portable::CosDegrees(360 * turns), portable::SinDegrees(360 * turns)};
}

glm::dvec3 TubeCentre(const Tube& tube, double along) {
  if (!tube.knotted) return {OnCircle(along), 0};
  const glm::dvec2 wave = 0.45 * OnCircle(3 * along);
  return {(1 + wave.x) * OnCircle(2 * along), wave.y};
}

// Ring after ring, without the vertices that repeat at the seams.
std::vector<glm::dvec3> TubeSurface(const Tube& tube, Random& random) {
  const glm::dvec3 phase = random.InCube(0, 1);
  std::vector<glm::dvec3> surface;
  for (int ring = 0; ring < tube.rings; ++ring) {
    const double along = static_cast<double>(ring) / tube.rings;
    const glm::dvec3 centre = TubeCentre(tube, along);
    const glm::dvec3 forward = glm::normalize(TubeCentre(tube, along + 1e-6) - centre);
    const glm::dvec3 outward = glm::normalize(glm::cross(forward, glm::dvec3(0, 0, 1)));
    const glm::dvec3 downward = glm::cross(forward, outward);
    const double swell = tube.bumpiness * OnCircle(47 * along + phase.x).x;
    for (int side = 0; side < tube.sides; ++side) {
      const double around = static_cast<double>(side) / tube.sides;
      const double bump = swell * OnCircle(5 * around + 11 * along + phase.y).x;
      const glm::dvec2 offset = tube.radius * (1 + bump) * OnCircle(around);
      surface.push_back(centre + offset.x * outward + offset.y * downward);
    }
  }
  return surface;
}

// The corners go counter-clockwise.
void AddQuad(MeshData& mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  mesh.indices.insert(mesh.indices.end(), {a, b, c, a, c, d});
}

}  // namespace

MeshData MakeScatter(const Scatter& scatter, Random& random) {
  MeshData mesh{.topology = scatter.topology};
  const int corners = scatter.topology == Topology::kLines ? 2 : 3;
  for (int i = 0; i < scatter.count; ++i) {
    const glm::dvec3 centre = random.InCube(-1, 1) * glm::dvec3(1, 1, 0.7);
    const double heading = random.Between(0, 1);
    for (int corner = 0; corner < corners; ++corner) {
      const glm::dvec2 direction = OnCircle(heading + (corner + random.Between(0, 0.4)) / corners);
      const double reach = scatter.radius * random.Between(0.6, 1);
      const glm::dvec3 offset(direction.x / scatter.aspect, direction.y, random.Between(-0.1, 0.1));
      mesh.positions.emplace_back(centre + reach * offset);
      mesh.colors.emplace_back(random.InCube(0, 1), scatter.alpha);
    }
  }
  return mesh;
}

MeshData MakeTube(const Tube& tube, Random& random) {
  const std::vector<glm::dvec3> surface = TubeSurface(tube, random);
  const auto at = [&](int ring, int side) {
    return surface[(ring + tube.rings) % tube.rings * tube.sides +
                   (side + tube.sides) % tube.sides];
  };
  MeshData mesh;
  for (int ring = 0; ring <= tube.rings; ++ring) {
    for (int side = 0; side <= tube.sides; ++side) {
      const glm::dvec3 along = at(ring + 1, side) - at(ring - 1, side);
      const glm::dvec3 around = at(ring, side + 1) - at(ring, side - 1);
      mesh.positions.emplace_back(at(ring, side));
      mesh.normals.emplace_back(glm::normalize(glm::cross(around, along)));
      mesh.tangents.emplace_back(glm::normalize(along), 1);
      mesh.uv0.push_back(tube.uv_repeats * glm::vec2(ring, side) /
                         glm::vec2(tube.rings, tube.sides));
    }
  }
  const int stride = tube.sides + 1;
  for (int band = 0; band < tube.sides; band += kBandWidth) {
    for (int ring = 0; ring < tube.rings; ++ring) {
      for (int side = band; side < std::min(band + kBandWidth, tube.sides); ++side) {
        const int first = ring * stride + side;
        AddQuad(mesh, first, first + 1, first + stride + 1, first + stride);
      }
    }
  }
  return mesh;
}

void AddRod(MeshData& mesh, int sides, const glm::dmat4& placement) {
  const auto add_ring = [&](double z, bool is_cap) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (int side = 0; side < sides; ++side) {
      const glm::dvec2 radial = OnCircle(static_cast<double>(side) / sides);
      const glm::dvec4 normal = is_cap ? glm::dvec4(0, 0, z, 0) : glm::dvec4(radial, 0, 0);
      mesh.positions.emplace_back(placement * glm::dvec4(radial, z, 1));
      mesh.normals.emplace_back(glm::normalize(placement * normal));
    }
    return first;
  };
  const uint32_t bottom = add_ring(-1, false);
  const uint32_t top = add_ring(1, false);
  const uint32_t bottom_cap = add_ring(-1, true);
  const uint32_t top_cap = add_ring(1, true);
  for (int side = 0; side < sides; ++side) {
    const int next = (side + 1) % sides;
    AddQuad(mesh, bottom + side, bottom + next, top + next, top + side);
  }
  for (int side = 2; side < sides; ++side) {
    mesh.indices.insert(mesh.indices.end(), {top_cap, top_cap + side - 1, top_cap + side});
  }
  for (int side = 2; side < sides; ++side) {
    mesh.indices.insert(mesh.indices.end(), {bottom_cap, bottom_cap + side, bottom_cap + side - 1});
  }
}

void AddWall(MeshData& mesh, glm::vec3 corner, glm::vec3 right, glm::vec3 up, float tile_size) {
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  const float u = glm::length(right) / tile_size;
  const float v = glm::length(up) / tile_size;
  mesh.positions.insert(mesh.positions.end(),
                        {corner, corner + right, corner + right + up, corner + up});
  mesh.uv0.insert(mesh.uv0.end(), {{0, v}, {u, v}, {u, 0}, {0, 0}});
  AddQuad(mesh, first, first + 1, first + 2, first + 3);
}

void ShuffleTriangles(MeshData& mesh, Random& random) {
  uint32_t* indices = mesh.indices.data();
  for (size_t left = mesh.indices.size() / 3; left > 1; --left) {
    uint32_t* last = indices + 3 * (left - 1);
    uint32_t* chosen = indices + 3 * random.Below(left);
    if (chosen != last) std::swap_ranges(last, last + 3, chosen);
  }
}

glm::dmat4 RandomPlacement(const glm::dvec3& position, const glm::dvec3& scale, Random& random) {
  const glm::dvec3 z = glm::normalize(random.InCube(-1, 1));
  const glm::dvec3 x = glm::normalize(glm::cross(random.InCube(-1, 1), z));
  return {glm::dvec4(x * scale.x, 0), glm::dvec4(glm::cross(z, x) * scale.y, 0),
          glm::dvec4(z * scale.z, 0), glm::dvec4(position, 1)};
}

}  // namespace rastrum::bench
