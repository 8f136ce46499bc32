// Order-independent transparency, with a sorted list for each sample (Bavoil et al., 2007).
//
// In: the stamps of Blend::kSorted draws. Out: layers, each a visibility buffer of its own, with
// the farthest fragment of every sample in the first. They are then shaded and blended in turn.
// What does not fit is left for another pass over the same primitives, so any depth is exact.
#include <limits>
#include <utility>

#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

constexpr int kMaxLayers = 16;

void OpenLayer(Layers& layers, int samples) {
  const size_t end = static_cast<size_t>(++layers.count) * samples;
  layers.planes.resize(std::max(layers.planes.size(), end));
  for (VisibilityPlane& plane : std::span(layers.planes).first(end).last(samples)) {
    for (Visibility& block : plane) {
      Store(std::numeric_limits<float>::infinity(), block.depth);
      Store(kNoSlot, block.slot);
    }
  }
}

}  // namespace

// Of equal depths, the earlier primitive lies underneath. It has the lower slot, and comes first.
void InsertIntoLayers(const StampList& list, int sample, Tile& tile) {
  Layers& layers = tile.layers;
  const int samples = tile.frame->samples.color_count;
  for (const Stamp stamp : list.used()) {
    Mask carried = MaskFromBits(stamp.pixels);
    Float depth = DepthOf(stamp, sample, tile.setup);
    Int slot = tile.setup.first_slot + stamp.lane;
    if (layers.resumed) {
      const Visibility& done = layers.last_blended[sample][stamp.block];
      carried &= (depth > done.depth) | ((depth == done.depth) & (slot > done.slot));
    }

    // From its place on, each fragment pushes the next one along.
    Mask pushing = MaskFromBits(0);
    for (int layer = 0; Any(carried); ++layer) {
      if (layer == kMaxLayers) {
        layers.overflowed = true;
        break;
      }
      if (layer == layers.count) OpenLayer(layers, samples);
      Visibility& block = layers.planes[layer * samples + sample][stamp.block];
      const Float old_depth = block.depth;
      const Int old_slot = block.slot;
      pushing = carried & (pushing | (depth < old_depth));
      Store(Select(pushing, depth, old_depth), block.depth);
      Store(Select(pushing, slot, old_slot), block.slot);
      depth = Select(pushing, old_depth, depth);
      slot = Select(pushing, old_slot, slot);
      carried &= old_slot >= 0;
    }
  }
}

bool BlendLayers(Tile& tile) {
  Layers& layers = tile.layers;
  const size_t samples = tile.frame->samples.color_count;
  for (int layer = 0; layer < layers.count; ++layer) {
    ShadeVisible(&layers.planes[layer * samples], tile);
  }
  layers.resumed = std::exchange(layers.overflowed, false);
  if (layers.resumed) {
    const auto last = std::span(layers.planes).subspan((kMaxLayers - 1) * samples, samples);
    layers.last_blended.assign(last.begin(), last.end());
  }
  layers.count = 0;
  return layers.resumed;
}

RASTRUM_SIMD_END
