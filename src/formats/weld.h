// Finding equal positions. The results depend on neither the threads nor the hash.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "formats/raw_mesh.h"
#include "rastrum/memory.h"

namespace rastrum {

// Equal for equal positions. It differs from one process to the next, so that no file can be made
// to collide.
uint64_t HashPosition(const glm::vec3& position);

// For each position, the index of the first that equals it.
BulkVector<uint32_t> FindFirstEqual(std::span<const glm::vec3> positions);

// Writes the corners' positions of consecutive triangles, from `first_triangle` on.
using ReadTriangles = std::function<void(size_t first_triangle, std::span<glm::vec3> corners)>;

// Sets mesh.positions to the distinct positions of separate triangles, in order of first use, and
// mesh.corners to match.
void WeldTriangles(size_t triangles, const ReadTriangles& read, RawMesh& mesh);

}  // namespace rastrum
