// Stage 8: the coverage test.
//
// In: stamps that a primitive's edges may cross. Out: for one sample, exactly the pixels of each
// that lie inside all the edges. Each lane takes a stamp and steps through its sixteen pixels with
// additions alone, which is several times as fast as giving each lane a pixel.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

template <int kEdges>
RASTRUM_INLINE Int CoverStamps(Int stamps, int sample, const Setup& setup) {
  const Int lane = LaneOf(stamps);
  const Int x = (stamps & (kBlocksAcross - 1)) << kBlockBits;
  const Int y = (stamps & (kTileBlocks - kBlocksAcross)) >> (kTileBits - 2 * kBlockBits);
  std::array<Int, kEdges> row_start;
  std::array<Int, kEdges> per_x;
  std::array<Int, kEdges> per_y;
#pragma GCC unroll 4
  for (int i = 0; i < kEdges; ++i) {
    per_x[i] = LookUp(setup.edges[i].per_x.data(), lane);
    per_y[i] = LookUp(setup.edges[i].per_y.data(), lane);
    row_start[i] = LookUp(setup.edges[i].origin[sample].data(), lane) + per_x[i] * x + per_y[i] * y;
  }

  // A pixel is outside if any edge is negative there. Each sign bit goes to its place in the stamp.
  Int outside = 0;
#pragma GCC unroll 4
  for (int row = 0; row < kBlockSide; ++row) {
    std::array<Int, kEdges> value = row_start;
#pragma GCC unroll 4
    for (int column = 0; column < kBlockSide; ++column) {
      Int signs = 0;
#pragma GCC unroll 4
      for (int i = 0; i < kEdges; ++i) {
        signs = signs | value[i];
        value[i] = value[i] + per_x[i];
      }
      const int bit = kStampPixelShift + row * kBlockSide + column;
      outside = outside | (signs >> (31 - bit) & 1U << bit);
    }
#pragma GCC unroll 4
    for (int i = 0; i < kEdges; ++i) row_start[i] = row_start[i] + per_y[i];
  }
  return stamps ^ (stamps & outside);
}

}  // namespace

void TestCoverage(const DrawPlan& draw, const StampList& list, int sample, EmptyStamps empty,
                  const Setup& setup, StampList& covered) {
  const int count = list.count;
  const bool triangles = draw.mesh->corners == 3;
  int kept = 0;
  for (int first = 0; first < count; first += kLanes) {
    Int stamps = LoadInt(list.bits(first));
    if (!list.whole) {
      stamps =
          triangles ? CoverStamps<3>(stamps, sample, setup) : CoverStamps<4>(stamps, sample, setup);
    }
    Mask keep = LaneIndex() < count - first;
    if (empty == EmptyStamps::kDrop) keep &= HasPixels(stamps);
    kept += StoreChosen(stamps, keep, covered.bits(kept));
  }
  covered.count = kept;
}

RASTRUM_SIMD_END
