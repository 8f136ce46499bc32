// Finds the edges of a triangle mesh. Vertices in one place count as one, so the seams of normals
// and texture coordinates are no edges.
#pragma once

#include "rastrum/mesh.h"
#include "rastrum/scene_stats.h"

namespace rastrum {

// Both give a mesh of lines, with each edge once. `bounds` holds the mesh's finite vertices.
Mesh AllEdges(const Mesh& mesh, const Bounds& bounds);
// Borders, and creases of over 32 degrees, however the faces are wound.
Mesh FeatureEdges(const Mesh& mesh, const Bounds& bounds);

}  // namespace rastrum
