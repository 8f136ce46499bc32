// Everything that one tile holds while it is drawn. Only the parts that a frame uses are touched,
// and they stay in the core's own cache until the tile is resolved.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "pipeline/arena.h"
#include "pipeline/plan.h"
#include "pipeline/screen.h"

namespace rastrum {

// A slot is a primitive's place in its tile's table.
inline constexpr int kMaxSlots = 16384;
inline constexpr int32_t kNoSlot = -1;

// When the table is full and starts again, the samples remember each primitive's order instead.
constexpr int32_t RetiredSlot(int32_t order) { return -2 - order; }

// The visibility buffer: what is closest at one sample of each pixel in a block.
struct Visibility {
  Lanes<float> depth;
  Lanes<int32_t> slot;
};

// value = origin + per_x * x + per_y * y, with x and y in pixels from the tile's first.
template <class T>
struct Plane {
  T origin, per_x, per_y;
};

// Sixteen primitives, ready to be tested against the pixels of one tile.
struct Setup {
  // A sample is inside where this is not negative.
  struct Edge {
    std::array<Lanes<int32_t>, kMaxSamples> origin;
    Lanes<int32_t> per_x, per_y;
    Lanes<int32_t> lowest, highest;  // among all samples of the tile's first block
  };

  std::array<Edge, 4> edges;  // three for a triangle, four for a line or point
  std::array<Lanes<float>, kMaxSamples> depth_origin;
  Lanes<float> depth_per_x, depth_per_y;
  Lanes<float> nearest;
  Lanes<int32_t> block_x0, block_y0, block_x1, block_y1;
  int first_slot;
  uint32_t live;  // one bit for each primitive that may show
};

// The screen-space barycentric weights of corners 1 and 2 of sixteen primitives.
struct Weights {
  Plane<Lanes<float>> second, third;
  Lanes<float> facing;  // 1 for front faces, -1 for back faces
};

// One primitive of a Setup over one block, and the pixels there that it may still cover.
struct Stamp {
  uint8_t block;
  uint8_t lane;
  uint16_t pixels;
};

// Stamps that the primitive covers partly, or wholly, so that its edges need no test.
struct StampList {
  bool whole;
  int count;
  std::array<Stamp, kLanes * kTileBlocks + kLanes> stamps;
};

// Sixteen fragments of one draw to shade together: a block, or a group of loose fragments.
struct Patch {
  int32_t slot;  // kNoSlot if the lanes show different primitives
  uint16_t live;
  uint16_t place;  // a block, or kTileBlocks plus the number of a loose group
};

struct ColorTile {
  // Where a block's colour is.
  enum class Form : uint8_t { kEncoded, kOneSample, kAllSamples };

  // Nothing is blended or averaged, so shaded colours are encoded at once.
  bool encodes_directly;
  std::array<Form, kTileBlocks> forms;
  std::array<Lanes<int32_t>, kTileBlocks> encoded;
  // Red, green, blue and alpha, premultiplied.
  std::array<std::array<std::array<Lanes<float>, 4>, kTileBlocks>, kMaxColorSamples> samples;
};

struct Tile {
  static constexpr int kMaxLoose = (kMaxColorSamples - 1) * kTileBlocks * kLanes + kLanes;

  const FramePlan* frame;
  Box pixels;  // within the image

  // The table. Slots below `shaded` are finished, and those from `rasterized` on are waiting.
  int shaded, rasterized, count;
  std::array<Primitive, kMaxSlots> primitives;
  std::array<Weights, kMaxSlots / kLanes> weights;
  BulkVector<Plane<std::array<float, 4>>> planes;  // frame->most_quads for each slot
  Arena vertices;                                  // of the clusters that were binned whole

  std::array<std::array<Visibility, kTileBlocks>, kMaxSamples> visibility;
  float farthest;  // no sample is farther than this
  ColorTile color;

  Setup setup;
  StampList partial, whole;
  // For each stamp that is left after the depth test, the pixels where each sample passed.
  std::array<std::array<uint16_t, kMaxColorSamples>, kLanes * kTileBlocks> passed;

  std::array<Lanes<int32_t>, kMaxSlots / kLanes> is_visible;
  std::array<int32_t, kMaxSlots + kLanes> visible_slots;
  // Fragments that show only at later samples of their pixel: the slot, and where the colour goes
  // as (sample * kTileBlocks + block) * kLanes + lane.
  alignas(64) std::array<int32_t, kMaxLoose> loose_slots;
  alignas(64) std::array<int32_t, kMaxLoose> loose_places;
  std::array<Patch, (kMaxColorSamples + 1) * kTileBlocks + 1> patches;
  std::vector<std::vector<Patch>> patches_of_draw;
  std::vector<int> draws_with_patches;
  std::array<FragmentLanes, kBatchGroups> fragments;

  int32_t OrderOf(int32_t slot) const {
    return slot >= 0 ? primitives[slot].order : RetiredSlot(slot);
  }
};

}  // namespace rastrum
