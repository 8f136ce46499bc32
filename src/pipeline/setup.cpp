// Stage 6: primitive set-up (Pineda, 1988), one primitive in each lane.
//
// In: sixteen primitives and a tile. Out: their edge functions, depth planes and barycentric
// weights, all measured from the tile's first pixel. The edge functions are exact, and follow the
// top-left rule: of two triangles that share an edge, exactly one gets a sample that lies on it.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

template <bool kMayBeLarge>
class SetupStage {
 public:
  RASTRUM_INLINE SetupStage(const DrawPlan& draw, Tile& tile)
      : draw_(draw),
        samples_(tile.frame->samples),
        setup_(tile.setup),
        origin_x_(tile.pixels.x0 * kSubpixels + kSubpixels / 2),
        origin_y_(tile.pixels.y0 * kSubpixels + kSubpixels / 2) {}

  RASTRUM_INLINE void Run(const Corners& corners, Weights& weights) {
    if (draw_.mesh->corners == 3) {
      Triangles(corners, weights);
    } else {
      LinesOrPoints(corners, weights);
    }
    Depth(corners, weights);
  }

 private:
  RASTRUM_INLINE void Triangles(const Corners& corners, Weights& weights) {
    const auto& [x, y, depth, mirrored] = corners;
    const Float area = SignedArea<kMayBeLarge>(corners);
    const Mask clockwise = area > 0.F;
    const Float inverse_area = 1.F / Abs(area);
    Store(Select(FacingArea(corners, area) > 0.F, 1.F, -1.F), weights.facing);

    // The edge function of the side opposite a corner, over the area, is that corner's weight.
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; ++corner) {
      const int from = (corner + 1) % 3;
      const int to = (corner + 2) % 3;
      const Int a = Select(clockwise, y[from] - y[to], y[to] - y[from]);
      const Int b = Select(clockwise, x[to] - x[from], x[from] - x[to]);
      const Mask top_left = (a > 0) | ((a == 0) & (b > 0));
      const Float value = SetEdge(corner, a, b, x[from], y[from], Select(top_left, 0, -1));
      if (corner > 0)
        SetWeight(value, a, b, inverse_area, corner == 1 ? weights.second : weights.third);
    }
  }

  // A line covers line_width pixels in each column between its ends, both included, or in each
  // row if it is steep. A point is a square. Where a side passes through pixel centres, they go to
  // the right and lower sides, so a thin one gets the pixel that it lies in.
  RASTRUM_INLINE void LinesOrPoints(const Corners& corners, Weights& weights) {
    const auto& [x, y, depth, mirrored] = corners;
    const Int dx = x[1] - x[0];
    const Int dy = y[1] - y[0];
    const Mask steep = Abs(dy) > Abs(dx);
    const Int run = Select(steep, dy, dx);
    const Mask backwards = run < 0;
    const Int rise = Select(backwards, -Select(steep, dx, dy), Select(steep, dx, dy));
    const Int length = Max(Abs(run), 1);

    // The two long sides.
    const Int a = Select(steep, length, -rise);
    const Int b = Select(steep, -rise, length);
    const Int half_x = Select(steep, draw_.half_width, 0);
    const Int half_y = draw_.half_width - half_x;
    SetEdge(0, a, b, x[0] - half_x, y[0] - half_y, -1);
    SetEdge(1, -a, -b, x[0] + half_x, y[0] + half_y, 0);

    // The two ends.
    const bool points = draw_.mesh->corners == 1;
    const int overhang = points ? draw_.half_width : 0;
    const Int forwards = Select(backwards, -1, 1);
    const Int along_x = Select(steep, 0, forwards);
    const Int along_y = forwards - along_x;
    const Float travelled = SetEdge(2, along_x, along_y, x[0] - overhang, y[0], points ? -1 : 0);
    SetEdge(3, -along_x, -along_y, x[1] + overhang, y[1], 0);

    SetWeight(travelled, along_x, along_y, Select(run == 0, 0.F, 1.F / ToFloat(length)),
              weights.second);
    SetWeight(0.F, 0, 0, 0.F, weights.third);
    Store(1.F, weights.facing);
  }

  RASTRUM_INLINE void Depth(const Corners& corners, const Weights& weights) {
    const auto& depth = corners.depth;
    const Float to_second = depth[1] - depth[0];
    const Float to_third = depth[2] - depth[0];
    const Float origin =
        depth[0] + (weights.second.origin * to_second + weights.third.origin * to_third);
    const Float per_x = weights.second.per_x * to_second + weights.third.per_x * to_third;
    const Float per_y = weights.second.per_y * to_second + weights.third.per_y * to_third;
    for (int sample = 0; sample < samples_.count; ++sample) {
      const glm::vec2 offset = static_cast<glm::vec2>(samples_.offsets[sample]) / 16.F;
      Store(origin + (per_x * offset.x + per_y * offset.y), setup_.depth_origin[sample]);
    }
    Store(per_x, setup_.depth_per_x);
    Store(per_y, setup_.depth_per_y);
    Store(Max(Max(depth[0], depth[1]), depth[2]), setup_.nearest);
  }

  // Inside is where a * (x - x0) + b * (y - y0) + bias >= 0. Returns that at the tile's first
  // pixel, without the bias.
  RASTRUM_INLINE Float SetEdge(int index, Int a, Int b, Int x0, Int y0, Int bias) {
    Setup::Edge& edge = setup_.edges[index];
    const Long value = ExactDot<kMayBeLarge>(a, origin_x_ - x0, b, origin_y_ - y0, bias);

    // A step of one pixel adds a multiple of 256, so the low 8 bits never change the sign, and
    // are shifted out. An edge too far away to fit keeps its sign over the whole tile.
    Int origin = value.low >> kSubpixelBits;
    if constexpr (kMayBeLarge) {
      origin = origin + (RoundToInt(Clamp(value.high, -64.F, 64.F)) << (32 - kSubpixelBits));
    }
    Int lowest = origin;
    Int highest = origin;
    if (samples_.count == 1) {
      Store(origin, edge.origin[0]);
    } else {
      const Int sixteenths = (value.low >> (kSubpixelBits - 4)) & 15;
      for (int sample = 0; sample < samples_.count; ++sample) {
        const glm::ivec2 offset = samples_.offsets[sample];
        const Int at_sample = origin + ((sixteenths + a * offset.x + b * offset.y) >> 4);
        Store(at_sample, edge.origin[sample]);
        lowest = Min(lowest, at_sample);
        highest = Max(highest, at_sample);
      }
    }
    Store(a, edge.per_x);
    Store(b, edge.per_y);
    Store(lowest + (Min(a, 0) + Min(b, 0)) * (kBlockSide - 1), edge.lowest);
    Store(highest + (Max(a, 0) + Max(b, 0)) * (kBlockSide - 1), edge.highest);
    return value.rounded - ToFloat(bias);
  }

  static RASTRUM_INLINE void SetWeight(Float value, Int a, Int b, Float scale,
                                       Plane<Lanes<float>>& weight) {
    Store(value * scale, weight.origin);
    Store(ToFloat(a) * (scale * float{kSubpixels}), weight.per_x);
    Store(ToFloat(b) * (scale * float{kSubpixels}), weight.per_y);
  }

  const DrawPlan& draw_;
  const SamplePattern& samples_;
  Setup& setup_;
  int origin_x_, origin_y_;
};

// A triangle that covers the whole tile hides all that lies behind it. Returns what may still show.
LaneBits SkipHidden(const DrawPlan& draw, Mask spans_tile, LaneBits live, Tile& tile) {
  const Setup& setup = tile.setup;
  constexpr int kLastBlock = kTileSide - kBlockSide;
  constexpr float kLastPixel = kTileSide - 1;
  if (Any(spans_tile) && draw.mesh->corners == 3 && !draw.state.alpha_cutoff) {
    Mask covers = spans_tile;
    for (const Setup::Edge& edge : std::span(setup.edges).first(3)) {
      covers &= edge.lowest + (Min(Int(edge.per_x), 0) + Min(Int(edge.per_y), 0)) * kLastBlock >= 0;
    }
    // The same sum as the depth test's, at the corner where it is least.
    const Float slope = Min(setup.depth_per_x * Float(kLastPixel), 0.F) +
                        Min(setup.depth_per_y * Float(kLastPixel), 0.F);
    Float farthest = setup.nearest;
    for (int sample = 0; sample < tile.frame->samples.count; ++sample) {
      farthest = Min(setup.depth_origin[sample] + slope, farthest);
    }
    tile.farthest = std::max(tile.farthest, MaxOfLanes(Select(covers, Max(farthest, 0.F), 0.F)));
  }
  return live & ToBits(Float(setup.nearest) >= tile.farthest);
}

}  // namespace

void SetUp(const DrawPlan& draw, int first_slot, int count, Tile& tile) {
  const Primitive* primitives = &tile.primitives[first_slot];
  const Corners corners = LoadCorners(
      draw.mesh->corners, [&](int lane, int corner) { return primitives[lane].Corner(corner); });

  Setup& setup = tile.setup;
  Weights& weights = tile.weights[first_slot / kLanes];
  if (AreSmall(corners, draw.half_width)) {
    SetupStage<false>(draw, tile).Run(corners, weights);
  } else {
    SetupStage<true>(draw, tile).Run(corners, weights);
  }

  const Box& pixels = tile.pixels;
  const WideBox box =
      PixelsNear(corners, draw.half_width + tile.frame->samples.reach, pixels.Within(draw.scissor));
  Store((box.x0 - pixels.x0) >> kBlockBits, setup.block_x0);
  Store((box.y0 - pixels.y0) >> kBlockBits, setup.block_y0);
  Store((box.x1 - pixels.x0) >> kBlockBits, setup.block_x1);
  Store((box.y1 - pixels.y0) >> kBlockBits, setup.block_y1);
  setup.first_slot = first_slot;
  setup.live = (1U << count) - 1;
  if (draw.any_order) {
    const Mask spans_tile =
        (box.x1 - box.x0 == pixels.x1 - pixels.x0) & (box.y1 - box.y0 == pixels.y1 - pixels.y0);
    setup.live = SkipHidden(draw, spans_tile, setup.live, tile);
  }
}

RASTRUM_SIMD_END
