// Vertex normals for meshes that lack some or all of theirs.
#pragma once

#include <cstdint>
#include <span>

#include "rastrum/mesh.h"

namespace rastrum {

// Two triangles are smooth across their edge if they are in the same smoothing group. These two
// groups are special.
inline constexpr uint32_t kFlatGroup = 0;             // never smooth
inline constexpr uint32_t kCreaseGroup = 0xFFFFFFFF;  // smooth unless they meet at a crease

inline constexpr double kCreaseDegrees = 35;

// For indexed triangles with finite positions and no uv1 or tangents. Keeps the normals that have a
// direction and makes the others, adding vertices along creases. Afterwards each triangle's normals
// are on the side that its winding faces, however mixed that was.
//
// `smoothing_groups` has one for each triangle; if empty, all are in kCreaseGroup. `welded`
// promises that no two positions are equal. A huge mesh that is nearly all creases is left without
// normals, and so drawn flat: they would change little, and take several times the memory.
void CompleteNormals(MeshData& mesh, std::span<const uint32_t> smoothing_groups = {},
                     bool welded = false);

// Makes no new normals: if one has no direction, all go.
void NormalizeOrDropNormals(MeshData& mesh);

}  // namespace rastrum
