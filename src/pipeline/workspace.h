// The memory that one thread works in. It is kept between frames, but nothing in it is reused.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pipeline/arena.h"
#include "pipeline/bin.h"
#include "pipeline/clip.h"
#include "pipeline/plan.h"
#include "pipeline/tile.h"

namespace rastrum {

// Some of one draw's work. An item is sixteen clusters of one instance.
struct GeometryJob {
  int draw;
  int64_t first_item;
  int items;
};

// Memory that is about to be read. It is fetched a few lines at a time during other work, because
// a core stalls on a long burst of prefetches, and drops some.
struct Upcoming {
  const std::byte* next = nullptr;
  int lines = 0;
};

struct Workspace {
  // The cluster at hand.
  std::array<VertexLanes, kMaxClusterVertices / kLanes> shaded_vertices;
  std::array<int32_t, kMaxClippedPrimitives + kLanes> survivors;
  std::array<PackedTiles, kMaxClippedPrimitives + kLanes> survivor_tiles;
  std::array<Primitive, kMaxClippedPrimitives> assembled;

  // Of the cluster after it.
  Upcoming upcoming_vertices, upcoming_indices;

  Bins bins;
  std::vector<SortedRun> runs;
  Tile tile;
};

// The two halves of a frame. `region` is the part of the image being drawn, in whole tiles.
RASTRUM_DECLARE_PER_ISA(void RunGeometry(const FramePlan& frame, const GeometryJob& job,
                                         const Box& region, Workspace& workspace))
// Draws the runs in `workspace`, and writes the tile to the frame's target.
RASTRUM_DECLARE_PER_ISA(void DrawTile(const FramePlan& frame, int tile_x, int tile_y,
                                      Workspace& workspace))

}  // namespace rastrum
