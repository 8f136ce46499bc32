// Geometry as OBJ, STL, PLY, OFF and 3MF describe it, and the steps from there to a scene's
// objects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/large_arrays.h"
#include "formats/load_context.h"
#include "rastrum/scene.h"

namespace rastrum {

// What an attribute has one value for.
enum class Binding { kPosition, kTriangle, kCorner, kIndexedCorner };

template <class T>
struct RawAttribute {
  Binding binding = Binding::kPosition;
  std::vector<T> values{};          // empty if there is no such attribute
  std::vector<uint32_t> indices{};  // for kIndexedCorner; kNoIndex gives zero

  // For any binding but kPosition.
  T AtCorner(size_t corner) const {
    if (binding != Binding::kIndexedCorner) {
      return values[binding == Binding::kTriangle ? corner / 3 : corner];
    }
    return indices[corner] == kNoIndex ? T(0) : values[indices[corner]];
  }
};

// The colour of what has none, in a file where other things have.
inline constexpr glm::vec3 kNoColor{-1};

// The most positions, and the most corners, that 32-bit indices allow in one file.
inline constexpr uint64_t kMostVertices = kNoIndex - 1;

struct RawMesh {
  // What becomes one object for each kind of primitive that it has.
  struct Part {
    std::string name{};
    std::optional<size_t> material{};
  };
  // From these places in the index arrays up to the next run's, primitives belong to `part`.
  struct Run {
    size_t part = 0;
    size_t corners = 0;
    size_t line_ends = 0;
    size_t points = 0;
  };

  std::vector<glm::vec3> positions{};
  glm::dmat4 to_world{1};
  bool welded = false;  // no two positions are equal

  RawAttribute<glm::vec3> normals{};  // of any length; zero where unknown
  RawAttribute<glm::vec3> colors{};   // sRGB, up to 1, 255 or 65535 as the largest shows
  RawAttribute<glm::vec2> uvs{};      // (0, 0) is the bottom left corner

  // Indices of positions, which the reader has checked. With none at all, this is a point cloud.
  std::vector<uint32_t> corners{};
  std::vector<uint32_t> line_ends{};
  std::vector<uint32_t> points{};

  // Polygons arrive as fans. For each triangle, 1 unless it is its polygon's first. May be empty.
  std::vector<uint8_t> continues_polygon{};
  std::vector<uint32_t> smoothing_groups{};  // see normals.h

  std::vector<Part> parts{Part{}};
  std::vector<Run> runs{Run{}};

  // Adds a polygon as a fan, and returns how many triangles that is. Two corners make a line and
  // one makes a point.
  size_t AddPolygon(std::span<const uint32_t> polygon);
  // Takes over the primitives of `pieces`, and the colours and texture coordinates that they have.
  void JoinPrimitives(std::vector<RawMesh>& pieces);
  // Sets `positions` and `to_world`. Call it once the primitives are known.
  void SetPositions(std::span<const glm::dvec3> world_positions);
};

// An origin and a scale in which floats lose little of a model, however far away, large or small.
class LocalFrame {
 public:
  // Looks at a sample of position(0) to position(count - 1).
  LocalFrame(size_t count, const std::function<glm::dvec3(size_t)>& position);

  glm::vec3 ToLocal(const glm::dvec3& world) const { return (world - origin_) * inverse_scale_; }
  glm::dmat4 ToWorld() const;
  bool IsWorld() const { return origin_ == glm::dvec3(0) && inverse_scale_ == 1; }

 private:
  glm::dvec3 origin_{0};
  double inverse_scale_ = 1;
};

inline bool IsFinite(const glm::dvec3& v) { return v.x * 0 + v.y * 0 + v.z * 0 == 0; }

bool AllFinite(std::span<const glm::vec3> positions);

// Fails if `triangles` is past the limit, or either is more than 32-bit indices allow.
void CheckMeshSize(const LoadContext& context, uint64_t positions, uint64_t triangles);

// Triangulates, makes one vertex of each distinct corner, completes the normals and splits the
// mesh into its parts. Triangles keep their order within a part.
std::vector<Object> BuildObjects(LoadContext& context, RawMesh raw);

}  // namespace rastrum
