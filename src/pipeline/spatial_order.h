#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>

#include "pipeline/source_primitives.h"
#include "rastrum/memory.h"

namespace rastrum {

// If runs of `run_length` primitives are scattered over the mesh, gives their places in the order
// of a Morton curve, along which the runs are compact. A mesh in a good order gives nothing, and
// costs only a look at a few runs.
BulkVector<uint32_t> OrderIfScattered(const SourcePrimitives& primitives,
                                      std::span<const glm::vec3> positions, size_t run_length);

}  // namespace rastrum
