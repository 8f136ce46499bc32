// The normals of vertices with no crease near them, which in most meshes is nearly all.
#pragma once

#include <cstdint>
#include <span>

#include "rastrum/memory.h"
#include "rastrum/mesh.h"

namespace rastrum {

// For each vertex, zero if its own triangles surround it, so that it is on no seam or border.
BulkVector<uint32_t> FindOpenVertices(const MeshData& mesh);

// mesh.normals must be all zero. Sets the normal at each position whose triangles are all within
// half the crease angle of it. `first_equal` joins vertices into positions, unless it is empty.
// Returns, for each vertex, zero if it now has a normal.
BulkVector<uint32_t> MakeSmoothNormals(MeshData& mesh, std::span<const uint32_t> first_equal);

}  // namespace rastrum
