// Stage 5: binning, which tells each tile what may touch it.
//
// In: primitives, and whole clusters that are small on screen. Out: for each tile, a list of runs.
// Each thread fills its own Bins; a tile collects its runs from all and puts them in drawing order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "pipeline/arena.h"
#include "pipeline/plan.h"
#include "pipeline/screen.h"

namespace rastrum {

// Bounds on what some primitives can cover.
struct Footprint {
  Box pixels;
  float nearest;  // depth
};

// Primitives of one draw, in order.
struct Run {
  // Either the primitives themselves, or the cluster that the tile is to make them from.
  const Primitive* primitives;
  const InstancePlan* instance;
  uint64_t sequence;  // runs of one tile are in order if these are
  Footprint footprint;
  int32_t draw;
  int32_t count;
  int32_t cluster;
};

// A Box of tiles, with a byte for each of x0, y0, x1 and y1.
using PackedTiles = int32_t;

class Bins {
 public:
  void Reset(const FramePlan& frame);
  // Jobs are numbered in drawing order, and each has primitives of one draw.
  void BeginJob(size_t job, const DrawPlan& draw);

  void AddCluster(const InstancePlan& instance, int cluster, const Footprint& footprint);
  void AddPrimitives(std::span<const Primitive> primitives, const PackedTiles* tiles);
  // Makes a run for each tile of the primitives added since the last call.
  void CloseRuns(const Footprint& footprint);

  std::span<const Run> RunsOf(int tile_x, int tile_y) const {
    return runs_[TileIndex(tile_x, tile_y)];
  }
  size_t used_bytes() const { return arena_.used_bytes() + run_count_ * sizeof(Run); }
  size_t spare_bytes() const { return most_bytes_ - std::min(most_bytes_, used_bytes()); }
  // Whatever the runs point to must live here.
  Arena& arena() { return arena_; }

 private:
  struct Entry {
    int32_t tile;
    int32_t primitive;
  };

  int TileIndex(int tile_x, int tile_y) const { return tile_y * tiles_across_ + tile_x; }
  void AddEntry(int tile, int primitive);
  void AddAlongOutline(const Primitive& primitive, int index, const Box& tiles);
  Run& NewRun(int tile, const Footprint& footprint);

  Arena arena_;
  std::vector<std::vector<Run>> runs_;  // for each tile
  size_t run_count_ = 0;
  size_t most_bytes_ = 0;  // of earlier uses
  int tiles_across_ = 0;
  const DrawPlan* draw_ = nullptr;
  uint64_t sequence_ = 0;

  std::vector<Primitive> open_primitives_;
  std::vector<Entry> open_entries_;
  std::vector<int32_t> open_tiles_;
  std::vector<int32_t> tile_counts_;
};

struct SortedRun {
  uint64_t key;
  const Run* run;
};

// Puts the runs of one tile in drawing order. Where the order is free, it is front to back, so that
// what is hidden can be skipped.
void SortRuns(const FramePlan& frame, std::vector<SortedRun>& runs);

}  // namespace rastrum
