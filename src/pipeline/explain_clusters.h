// What explain_pixel.cpp and explain_survey.cpp share.
#pragma once

#include "pipeline/explain.h"
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN

// Calls visit(instance, cluster) for the clusters of an item that may touch `region`.
template <class Visit>
void ForEachClusterIn(const Box& region, const DrawPlan& draw, int64_t item, const Visit& visit) {
  const auto groups = static_cast<int64_t>(draw.mesh->bounds.size());
  const auto group = static_cast<int>(item % groups);
  const InstancePlan instance = PlanInstance(draw, static_cast<int>(item / groups));
  ClusterFootprints footprints;
  CullClusters(draw, instance.to_raster, group, region, footprints);
  for (LaneBits visible = footprints.visible; visible != 0;) {
    visit(instance, group * kLanes + TakeLane(visible));
  }
}

inline DrawPlan WithoutCulling(DrawPlan draw) {
  draw.state.cull = Cull::kNone;
  return draw;
}

// The primitive that a piece was cut from, with its corners among the same vertices.
inline Primitive Uncut(const Primitive& piece, const DrawPlan& draw) {
  return {piece.header, draw.mesh->IndicesOf(piece.header->cluster)[piece.indices.in_cluster]};
}

inline bool WasClipped(const Primitive& piece, const DrawPlan& draw) {
  return Uncut(piece, draw).indices.byte_offsets != piece.indices.byte_offsets;
}

inline glm::dvec2 PixelPosition(const ScreenVertex& vertex) {
  return glm::dvec2(vertex.x, vertex.y) / double{kSubpixels};
}

RASTRUM_SIMD_END
