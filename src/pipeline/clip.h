// Stage 3: clipping, in homogeneous coordinates (Sutherland and Hodgman, 1974).
//
// In: a cluster with a vertex beyond the near plane, the far plane or the guard band.
// Out: primitives that lie within all of them, in the same order. A clipped triangle becomes a fan
// that keeps its index and winding. Triangles that share an edge cut it at the very same point.
// Primitives with a NaN or infinite position are dropped.
#pragma once

#include <span>
#include <vector>

#include "pipeline/arena.h"
#include "pipeline/plan.h"
#include "pipeline/screen.h"

namespace rastrum {

// A fan of 7 is the most that six planes can make of a triangle.
inline constexpr int kMaxClippedPrimitives = 7 * kClusterPrimitives;

struct PrimitiveList {
  const VertexHeader* header;
  const Indices* indices;  // readable up to a multiple of kLanes
  int count;
};

// Makes room for `header.count` vertices and their quads.
inline VertexHeader* AllocateVertices(const VertexHeader& header, int quads, Arena& arena) {
  const size_t bytes = sizeof(header) + sizeof(ScreenVertex) * header.count * (1 + quads);
  return new (arena.Allocate<std::byte>(bytes)) VertexHeader(header);
}

// `shaded` holds the cluster's raster-space positions and varyings. The result lives in `arena`.
PrimitiveList Clip(const PrimitiveList& cluster, std::span<const VertexLanes> shaded,
                   const DrawPlan& draw, const Box& guard_band, Arena& arena);

}  // namespace rastrum
