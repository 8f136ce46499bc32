// The vectorised stages, in the order in which a primitive meets them, and what they share.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "pipeline/workspace.h"
#include "rastrum/simd/math.h"
#include "rastrum/simd/shuffle.h"

namespace rastrum {

struct ClusterFootprints {
  Lanes<int32_t> x0, y0, x1, y1;
  Lanes<float> nearest;
  uint32_t visible;  // one bit a cluster

  Footprint operator[](int lane) const {
    return {{x0[lane], y0[lane], x1[lane], y1[lane]}, nearest[lane]};
  }
};

// The x of each pixel of a block, for each column of blocks in a tile; or the y, for each row.
template <class T>
constexpr std::array<Lanes<T>, kBlocksAcross> BlockCoordinates(bool rows) {
  std::array<Lanes<T>, kBlocksAcross> table{};
  for (int block = 0; block < kBlocksAcross; ++block) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const int within = rows ? lane / kBlockSide : lane % kBlockSide;
      table[block][lane] = static_cast<T>(block * kBlockSide + within);
    }
  }
  return table;
}
template <class T>
inline constexpr auto kColumnX = BlockCoordinates<T>(false);
template <class T>
inline constexpr auto kRowY = BlockCoordinates<T>(true);

template <class T>
const Lanes<T>& BlockX(unsigned block) {
  return kColumnX<T>[block % kBlocksAcross];
}
template <class T>
const Lanes<T>& BlockY(unsigned block) {
  return kRowY<T>[block / kBlocksAcross];
}

}  // namespace rastrum

RASTRUM_SIMD_BEGIN

// cull.cpp
void CullClusters(const DrawPlan& draw, const glm::mat4& to_raster, int group, const Box& region,
                  ClusterFootprints& footprints);

// vertex.cpp, which calls clip.cpp
PrimitiveList ProjectCluster(const FramePlan& frame, const DrawPlan& draw,
                             const InstancePlan& instance, int cluster, Workspace& workspace,
                             Arena& arena);

// Has the next ProjectCluster and Assemble fetch this cluster while they work on theirs.
void AnnounceCluster(const ClusteredMesh& mesh, int cluster, Workspace& workspace);

// assemble.cpp. Returns how many it wrote. If there are `tiles`, those of each go there.
int Assemble(const FramePlan& frame, const DrawPlan& draw, const PrimitiveList& list,
             const Box& region, Workspace& workspace, Primitive* primitives,
             PackedTiles* tiles = nullptr);

// setup.cpp
void SetUp(const DrawPlan& draw, int first_slot, int count, Tile& tile);

// traverse.cpp. Returns the primitives that it has left for another call.
LaneBits Traverse(const DrawPlan& draw, LaneBits primitives, Tile& tile);

// coverage.cpp. `covered` may be `list` itself.
enum class EmptyStamps { kDrop, kKeep };
void TestCoverage(const DrawPlan& draw, const StampList& list, int sample, EmptyStamps empty,
                  const Setup& setup, StampList& covered);

// depth.cpp
void ClearVisibility(Tile& tile);
bool IsHidden(const Footprint& footprint, const Tile& tile);
void KeepClosest(const StampList& list, int sample, Tile& tile);
enum class DepthPass { kTestOnly, kTestAndWrite };
void TestDepth(const DrawPlan& draw, DepthPass pass, StampList& list, int sample, Tile& tile);

// transparency.cpp. BlendLayers returns whether the primitives need another pass.
void InsertIntoLayers(const StampList& list, int sample, Tile& tile);
bool BlendLayers(Tile& tile);

// interpolate.cpp
void MakePlanes(std::span<const int32_t> slots, Tile& tile);
void Interpolate(const DrawPlan& draw, std::span<const Patch> patches, Tile& tile);

// visible.cpp
void ShadeVisible(const VisibilityPlane* samples, Tile& tile);

// shade.cpp
void ShadePatches(const DrawPlan& draw, std::span<const Patch> patches, Tile& tile);
void TestAlpha(const DrawPlan& draw, StampList& list, Tile& tile);
void ShadeAndBlend(const DrawPlan& draw, const StampList& list, Tile& tile);

// The colours of one batch of tile.fragments.
struct BatchColors {
  const FragmentLanes* fragments;
  bool in_varyings;
  bool has_alpha;
  bool transmits;

  RASTRUM_INLINE const FragmentLanes* Glass(size_t group) const {
    return transmits ? &fragments[group] : nullptr;
  }
  RASTRUM_INLINE Vec4 At(size_t group, Patch /*patch*/) const {
    const Lanes<float>* rows =
        in_varyings ? fragments[group].varyings.data() : fragments[group].color.data();
    return {LoadVec3(rows), has_alpha ? Float(rows[3]) : Float(1.F)};
  }
};

// blend.cpp
void SplitSamples(int block, Tile& tile);
void SpreadToSamples(int block, Tile& tile);
// Replaces or blends, as the draw says. With several samples, blending reads `coverage`.
void Merge(const DrawPlan& draw, std::span<const Patch> patches, const BatchColors& colors,
           const SampleCoverage* coverage, Tile& tile);
// The same for patches of one primitive whose varyings are the colour.
void MergeFromPlanes(const DrawPlan& draw, std::span<const Patch> patches,
                     const SampleCoverage* coverage, Tile& tile);

// resolve.cpp
void BeginColor(bool blends, Tile& tile);
void ResolveColor(Tile& tile);
void ResolveDepthAndIds(const Tile& tile);
void ResolveEmpty(const Tile& tile);

RASTRUM_INLINE void FetchSome(Upcoming& upcoming, int most_lines) {
  constexpr size_t kLineBytes = 64;
  const int lines = std::min(upcoming.lines, most_lines);
  Prefetch(upcoming.next, lines * kLineBytes);
  upcoming = {upcoming.next + lines * kLineBytes, upcoming.lines - lines};
}

RASTRUM_INLINE Int LaneOf(Int stamps) { return stamps >> 8 & (kLanes - 1); }
RASTRUM_INLINE Mask HasPixels(Int stamps) { return !((stamps >> kStampPixelShift) == 0); }

// Never closer than the closest corner, which is what hidden primitives are skipped by.
RASTRUM_INLINE Float DepthOf(Stamp stamp, int sample, const Setup& setup) {
  const Float slope = Float(BlockX<float>(stamp.block)) * setup.depth_per_x[stamp.lane] +
                      Float(BlockY<float>(stamp.block)) * setup.depth_per_y[stamp.lane];
  return Min(slope + setup.depth_origin[sample][stamp.lane], setup.nearest[stamp.lane]);
}

// Idle lanes borrow a live lane's primitive.
RASTRUM_INLINE Int LiveSlotsOf(Patch patch, const Tile& tile) {
  const int32_t* slots = tile.SlotsOf(patch);
  return Select(MaskFromBits(patch.live), LoadInt(slots), slots[std::countr_zero(patch.live)]);
}

// The corners of sixteen primitives, in subpixels.
struct Corners {
  std::array<Int, 3> x, y;
  std::array<Float, 3> depth;
  Int mirrored;  // negative if so
};

// address_of(lane, corner) gives a ScreenVertex.
template <class AddressOf>
RASTRUM_INLINE Corners LoadCorners(int count, const AddressOf& address_of) {
  const Vec4 a = LoadQuads([&](int lane) { return address_of(lane, 0); });
  const Vec4 b = count < 2 ? a : LoadQuads([&](int lane) { return address_of(lane, 1); });
  const Vec4 c = count < 3 ? b : LoadQuads([&](int lane) { return address_of(lane, 2); });
  return {{BitsOf(a.x), BitsOf(b.x), BitsOf(c.x)},
          {BitsOf(a.y), BitsOf(b.y), BitsOf(c.y)},
          {a.z, b.z, c.z},
          BitsOf(a.w)};
}

struct WideBox {
  Int x0, y0, x1, y1;
};

// The pixels of `limit` that have a sample within `reach` subpixels of the corners' box.
RASTRUM_INLINE WideBox PixelsNear(const Corners& corners, int reach, const Box& limit) {
  const auto& [x, y, depth, mirrored] = corners;
  const int up = kSubpixels / 2 - 1 - reach;
  const int down = reach - kSubpixels / 2;
  return {Max((Min(Min(x[0], x[1]), x[2]) + up) >> kSubpixelBits, limit.x0),
          Max((Min(Min(y[0], y[1]), y[2]) + up) >> kSubpixelBits, limit.y0),
          Min((Max(Max(x[0], x[1]), x[2]) + down) >> kSubpixelBits, limit.x1),
          Min((Max(Max(y[0], y[1]), y[2]) + down) >> kSubpixelBits, limit.y1)};
}

// An edge function or an area, exactly: high * 2^32 + low, with `low` signed.
struct Long {
  Float high;
  Int low;
  Float rounded;
};

// a * x + b * y + c, for factors of up to 24 bits. Wrapping integers give the low half. Floats are
// wrong by far less than 2^31, which is good enough to tell the high half.
template <bool kMayBeLarge>
RASTRUM_INLINE Long ExactDot(Int a, Int x, Int b, Int y, Int c) {
  const Int low = a * x + b * y + c;
  if constexpr (!kMayBeLarge) return {0.F, low, ToFloat(low)};
  const Float rough = ToFloat(a) * ToFloat(x) + ToFloat(b) * ToFloat(y);
  const Float high = Floor((rough - ToFloat(low)) * 0x1p-32F + 0.5F);
  return {high, low, high * 0x1p32F + ToFloat(low)};
}

// 32 bits hold the products of primitives that are well under the size of a tile.
RASTRUM_INLINE bool AreSmall(const Corners& corners, int half_width) {
  const auto& [x, y, depth, mirrored] = corners;
  const Int extent = Abs(x[1] - x[0]) | Abs(x[2] - x[0]) | Abs(y[1] - y[0]) | Abs(y[2] - y[0]);
  return All((extent | half_width) < kTileSide * kSubpixels / 2);
}

// Twice the area, in subpixels squared. Positive if the corners run clockwise in the picture.
template <bool kMayBeLarge>
RASTRUM_INLINE Float SignedArea(const Corners& corners) {
  const auto& [x, y, depth, mirrored] = corners;
  return ExactDot<kMayBeLarge>(x[1] - x[0], y[2] - y[0], y[0] - y[1], x[2] - x[0], 0).rounded;
}

// Positive for front faces.
RASTRUM_INLINE Float FacingArea(const Corners& corners, Float signed_area) {
  return Select(corners.mirrored < 0, signed_area, -signed_area);
}

RASTRUM_SIMD_END
