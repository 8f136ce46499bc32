#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>

#include "rastrum/memory.h"

namespace rastrum {

// A primitive on its way into a cluster.
struct SourcePrimitive {
  std::array<uint32_t, 3> vertices;
  int32_t mesh_index;
};

// If runs of `run_length` primitives are scattered over the mesh, sorts them along a Morton curve
// so that the runs become compact. A mesh in a good order costs only a look at a few runs.
void SortIfScattered(BulkVector<SourcePrimitive>& primitives, std::span<const glm::vec3> positions,
                     size_t run_length);

}  // namespace rastrum
