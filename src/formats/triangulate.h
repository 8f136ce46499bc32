#pragma once

#include "formats/load_context.h"
#include "formats/raw_mesh.h"

namespace rastrum {

// Replaces the fan of each concave polygon by as many triangles that cover it, wound the same way.
// Fails on a polygon so tangled that the time would not be linear in its corners.
void RetriangulateConcavePolygons(const LoadContext& context, RawMesh& mesh);

}  // namespace rastrum
