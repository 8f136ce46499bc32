#include "pipeline/bin.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "core/pages.h"

namespace rastrum {

void Bins::Reset(const FramePlan& frame) {
  most_bytes_ = std::max(most_bytes_, used_bytes());
  const Box tiles = frame.pixels.Tiles();
  tiles_across_ = tiles.x1 + 1;
  runs_.resize(tiles.area());
  for (std::vector<Run>& runs : runs_) runs.clear();
  run_count_ = 0;
  tile_counts_.assign(tiles.area(), 0);
  open_primitives_.clear();
  open_entries_.clear();
  open_tiles_.clear();
  arena_.Reset();
}

void Bins::BeginJob(size_t job, const DrawPlan& draw) {
  draw_ = &draw;
  sequence_ = uint64_t{job} << 32;
}

Run& Bins::NewRun(int tile, const Footprint& footprint) {
  ++run_count_;
  return runs_[tile].emplace_back(Run{nullptr, nullptr, sequence_, footprint, draw_->index, 0, 0});
}

void Bins::AddCluster(const InstancePlan& instance, int cluster, const Footprint& footprint) {
  const Box tiles = footprint.pixels.Tiles();
  for (int y = tiles.y0; y <= tiles.y1; ++y) {
    for (int x = tiles.x0; x <= tiles.x1; ++x) {
      Run& run = NewRun(TileIndex(x, y), footprint);
      run.instance = &instance;
      run.cluster = cluster;
    }
  }
  ++sequence_;
}

inline void Bins::AddEntry(int tile, int primitive) {
  open_entries_.push_back({tile, primitive});
  if (tile_counts_[tile]++ > 0) return;
  open_tiles_.push_back(tile);
  ClaimLines(runs_[tile].data() + runs_[tile].size(), 2 * sizeof(Run));
}

// A large or slanted primitive misses many tiles of its box. In each row of tiles, this finds how
// far its sides reach.
void Bins::AddAlongOutline(const Primitive& primitive, int index, const Box& tiles) {
  constexpr float kTileSubpixels = kTileSide * kSubpixels;
  const auto margin = static_cast<float>(draw_->half_width) + kSubpixels / 4.F;
  struct Side {
    float x, top, bottom, slope, end_x;
  };
  std::array<Side, 3> sides{};
  for (int i = 0; i < 3; ++i) {
    const ScreenVertex* upper = primitive.Corner(i);
    const ScreenVertex* lower = primitive.Corner((i + 1) % 3);
    if (upper->y > lower->y) std::swap(upper, lower);
    const auto height = static_cast<float>(std::max(lower->y - upper->y, 1));
    sides[i] = {static_cast<float>(upper->x), static_cast<float>(upper->y),
                static_cast<float>(lower->y), static_cast<float>(lower->x - upper->x) / height,
                static_cast<float>(lower->x)};
  }
  for (int y = tiles.y0; y <= tiles.y1; ++y) {
    const float top = static_cast<float>(y) * kTileSubpixels - margin;
    const float bottom = top + kTileSubpixels + 2 * margin;
    float left = 1e9F;
    float right = -1e9F;
    for (const Side& side : sides) {
      if (side.top > bottom || side.bottom < top) continue;
      const float enters = side.x + std::max(top - side.top, 0.F) * side.slope;
      const float leaves = side.end_x - std::max(side.bottom - bottom, 0.F) * side.slope;
      left = std::min({left, enters, leaves});
      right = std::max({right, enters, leaves});
    }
    const int first = std::max(tiles.x0, static_cast<int>((left - margin) / kTileSubpixels));
    const int last = std::min(tiles.x1, static_cast<int>((right + margin) / kTileSubpixels));
    for (int x = first; x <= last; ++x) AddEntry(TileIndex(x, y), index);
  }
}

void Bins::AddPrimitives(std::span<const Primitive> primitives, const PackedTiles* tiles) {
  auto index = static_cast<int>(open_primitives_.size());
  open_primitives_.insert(open_primitives_.end(), primitives.begin(), primitives.end());
  for (const Primitive& primitive : primitives) {
    const auto [x0, y0, x1, y1] = std::bit_cast<std::array<uint8_t, 4>>(*tiles++);
    if (x0 == x1 && y0 == y1) {
      AddEntry(TileIndex(x0, y0), index);
    } else if (x1 - x0 + y1 - y0 > 2 && x0 != x1 && y0 != y1) {
      AddAlongOutline(primitive, index, {x0, y0, x1, y1});
    } else {
      for (int y = y0; y <= y1; ++y) {
        for (int x = x0; x <= x1; ++x) AddEntry(TileIndex(x, y), index);
      }
    }
    ++index;
  }
}

// A counting sort by tile.
void Bins::CloseRuns(const Footprint& footprint) {
  if (open_primitives_.empty()) return;
  auto* sorted = arena_.Allocate<Primitive>(open_entries_.size());
  ClaimLines(sorted, open_entries_.size() * sizeof(Primitive));
  int32_t total = 0;
  for (const int32_t tile : open_tiles_) {
    Run& run = NewRun(tile, footprint);
    run.primitives = sorted + total;
    run.count = std::exchange(tile_counts_[tile], total);
    total += run.count;
  }
  for (const Entry& entry : open_entries_) {
    sorted[tile_counts_[entry.tile]++] = open_primitives_[entry.primitive];
  }
  for (const int32_t tile : open_tiles_) tile_counts_[tile] = 0;
  open_primitives_.clear();
  open_entries_.clear();
  open_tiles_.clear();
  ++sequence_;
}

void SortRuns(const FramePlan& frame, std::vector<SortedRun>& runs) {
  for (SortedRun& sorted : runs) {
    const DrawPlan& draw = frame.draws[sorted.run->draw];
    // Depths are not negative, so their bits sort as they do.
    const uint32_t distance = ~std::bit_cast<uint32_t>(sorted.run->footprint.nearest);
    sorted.key = static_cast<uint64_t>(draw.phase) << 32 | (draw.any_order ? distance : 0);
  }
  std::sort(runs.begin(), runs.end(), [](const SortedRun& a, const SortedRun& b) {
    return a.key != b.key ? a.key < b.key : a.run->sequence < b.run->sequence;
  });
}

}  // namespace rastrum
