// Everything that one tile holds while it is drawn. Only the parts that a frame uses are touched,
// and they stay in the core's own cache until the tile is resolved.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "pipeline/arena.h"
#include "pipeline/plan.h"
#include "pipeline/screen.h"

namespace rastrum {

// A slot is a primitive's place in its tile's table.
inline constexpr int32_t kNoSlot = -1;

// When the table is full and starts again, the samples remember each primitive's order instead.
constexpr int32_t RetiredSlot(int32_t order) { return -2 - order; }

// The visibility buffer: what is closest at one sample of each pixel in a block.
struct Visibility {
  Lanes<float> depth;
  Lanes<int32_t> slot;
};
using VisibilityPlane = std::array<Visibility, kTileBlocks>;

// The fragments of Blend::kSorted draws.
struct Layers {
  int count;
  BulkVector<VisibilityPlane> planes;  // one for each sample of each layer
  bool overflowed;
  // After an overflow, the next pass takes only what lies in front of the last layer blended.
  bool resumed;
  BulkVector<VisibilityPlane> last_blended;
};

// value = origin + per_x * x + per_y * y, with x and y in pixels from the tile's first.
template <class T>
struct Plane {
  T origin, per_x, per_y;
};

using QuadPlane = Plane<std::array<float, 4>>;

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

inline constexpr int kStampPixelShift = 16;
static_assert(sizeof(Stamp) == sizeof(int32_t) && std::endian::native == std::endian::little);

struct StampList {
  bool whole;  // the primitives cover these blocks wholly, so their edges need no test
  int count;
  std::array<Stamp, kLanes * kTileBlocks + kLanes> stamps;

  std::span<Stamp> used() { return {stamps.data(), static_cast<size_t>(count)}; }
  std::span<const Stamp> used() const { return {stamps.data(), static_cast<size_t>(count)}; }
  int32_t* bits(int first) { return reinterpret_cast<int32_t*>(&stamps[first]); }
  const int32_t* bits(int first) const { return reinterpret_cast<const int32_t*>(&stamps[first]); }
};

// Sixteen fragments of one draw to shade together: a block, or a group of loose fragments.
struct Patch {
  int32_t slot;    // kNoSlot if the lanes show different primitives
  uint16_t place;  // a block, or kTileBlocks plus the number of a loose group
  uint16_t live;
};

// The pixels of a patch where each sample is covered.
using SampleCoverage = std::array<uint16_t, kMaxColorSamples>;

// Sixteen slots hold primitives of one draw.
struct SlotGroup {
  int32_t draw;
  int32_t size;
};

struct ColorTile {
  // Where a block's colour is.
  enum class Form : uint8_t { kEncoded, kOneSample, kAllSamples };

  bool all_final;     // nothing in the tile is blended or averaged
  bool is_last_pass;  // nothing is drawn after what is being shaded
  std::array<Form, kTileBlocks> forms;
  int encoded_count;  // of the blocks in that form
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
  BulkVector<Primitive> primitives;
  BulkVector<Weights> weights;   // for each group of sixteen slots
  BulkVector<SlotGroup> groups;  // likewise
  BulkVector<QuadPlane> planes;  // frame->most_quads for each slot
  Arena vertices;                // of the clusters that were binned whole

  // Nothing looks at depth and little can be hidden, so all is shaded as it comes, and `visibility`
  // is not used.
  bool is_direct;
  std::array<VisibilityPlane, kMaxSamples> visibility;
  float farthest;  // no sample is farther than this
  ColorTile color;
  Layers layers;

  Setup setup;
  StampList partial, whole;
  std::array<StampList, kMaxSamples> by_sample;  // the pixels of those where each sample passes

  const VisibilityPlane* shading;  // what is being shaded: `visibility`, or a layer
  BulkVector<int32_t> is_visible;  // for each slot
  BulkVector<int32_t> visible_slots;
  // Fragments that show only at later samples of their pixel: the slot, and where the colour goes
  // as (sample * kTileBlocks + block) * kLanes + lane.
  alignas(64) std::array<int32_t, kMaxLoose> loose_slots;
  alignas(64) std::array<int32_t, kMaxLoose> loose_places;
  std::array<Patch, kLanes * kTileBlocks> patches;
  std::array<SampleCoverage, kLanes * kTileBlocks> coverage;
  std::vector<std::vector<Patch>> patches_of_draw;
  std::vector<int> draws_with_patches;
  std::array<FragmentLanes, kBatchGroups> fragments;

  const int32_t* SlotsOf(Patch patch) const {
    return patch.place < kTileBlocks ? shading[0][patch.place].slot.data()
                                     : &loose_slots[(patch.place - kTileBlocks) * size_t{kLanes}];
  }
  int DrawOf(int32_t slot) const { return groups[static_cast<uint32_t>(slot) / kLanes].draw; }

  int32_t MeshIndexOf(int32_t slot) const {
    return frame->draws[primitives[slot].header->draw].mesh->MeshIndexOf(primitives[slot]);
  }

  // A primitive's turn in the frame.
  int32_t OrderOf(int32_t slot) const {
    if (slot < 0) return RetiredSlot(slot);
    const VertexHeader& header = *primitives[slot].header;
    const DrawPlan& draw = frame->draws[header.draw];
    return draw.first_order + header.instance * draw.primitives_per_instance + MeshIndexOf(slot);
  }
};

}  // namespace rastrum
