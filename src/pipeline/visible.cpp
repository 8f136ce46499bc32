// Deferred shading: from the visibility buffer (Burns and Hunt, 2013) to patches of fragments.
//
// In: the primitives that each sample shows. Out: every pixel shaded once for each primitive that
// shows in it, in batches of one draw. What was drawn and then hidden is never shaded.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// A patch for sample 0 of each block. Those that show one primitive come first, so that the
// branches which tell the two kinds apart are predictable.
int FindBlocks(Tile& tile) {
  std::array<Patch, kTileBlocks + 1> mixed;
  int plain_count = 0;
  int mixed_count = 0;
  const Int first_unshaded = tile.shaded;
  for (int block = 0; block < kTileBlocks; ++block) {
    const Lanes<int32_t>& slots = tile.shading[0][block].slot;
    const LaneBits live = ToBits(Int(slots) >= first_unshaded);
    const int32_t slot = slots[0];
    const bool plain = ToBits(Int(slots) == slot) == live;
    const Patch patch{slot, static_cast<uint16_t>(block), static_cast<uint16_t>(live)};
    tile.patches[plain_count] = patch;
    mixed[mixed_count] = {kNoSlot, patch.place, patch.live};
    plain_count += plain ? 1 : 0;
    mixed_count += live != 0 && !plain ? 1 : 0;
  }
  std::copy_n(mixed.begin(), mixed_count, &tile.patches[plain_count]);
  return plain_count + mixed_count;
}

// A primitive that shows at a later sample of a pixel, and at no earlier one, makes a loose
// fragment. Those are packed together, since a block has few. Returns the new count of patches.
int FindLooseFragments(int patch_count, Tile& tile) {
  const int samples = tile.frame->samples.color_count;
  int count = 0;
  for (int block = 0; block < kTileBlocks; ++block) {
    const auto slots = [&](int sample) { return Int(tile.shading[sample][block].slot); };
    Int differs = 0;
    for (int sample = 1; sample < samples; ++sample) differs = differs | (slots(sample) ^ slots(0));
    if (All(differs == 0)) continue;

    SplitSamples(block, tile);
    for (int sample = 1; sample < samples; ++sample) {
      Mask is_new = slots(sample) >= tile.shaded;
      for (int earlier = 0; earlier < sample; ++earlier)
        is_new &= !(slots(sample) == slots(earlier));
      const Int places = LaneIndex() + (sample * kTileBlocks + block) * kLanes;
      StoreChosen(places, is_new, &tile.loose_places[count]);
      count += StoreChosen(slots(sample), is_new, &tile.loose_slots[count]);
    }
  }
  for (int first = 0; first < count; first += kLanes) {
    tile.patches[patch_count++] = {
        kNoSlot, static_cast<uint16_t>(kTileBlocks + first / kLanes),
        static_cast<uint16_t>((1U << std::min(count - first, kLanes)) - 1)};
  }
  return patch_count;
}

std::span<const int32_t> ListVisibleSlots(std::span<const Patch> patches, Tile& tile) {
  int32_t* is_visible = tile.is_visible.data();
  const int end = tile.count;
  for (int first = tile.shaded; first < end; first += kLanes) StoreInt(0, is_visible + first);

  // Reading lanes back straight after storing them would stall.
  constexpr size_t kChunk = 32;
  std::array<Lanes<int32_t>, kChunk> mixed;
  for (size_t next = 0; next < patches.size();) {
    size_t count = 0;
    for (; next < patches.size() && count < kChunk; ++next) {
      if (patches[next].slot != kNoSlot) {
        is_visible[patches[next].slot] = 1;
      } else {
        Store(LiveSlotsOf(patches[next], tile), mixed[count++]);
      }
    }
    for (const Lanes<int32_t>& slots : std::span(mixed).first(count)) {
#pragma GCC unroll 16
      for (const uint32_t slot : slots) is_visible[slot] = 1;
    }
  }

  size_t count = 0;
  for (int first = tile.shaded; first < end; first += kLanes) {
    count += StoreChosen(LaneIndex() + first, LoadInt(is_visible + first) > 0,
                         &tile.visible_slots[count]);
  }
  return std::span(tile.visible_slots).first(count);
}

void SortByDraw(std::span<const Patch> patches, Tile& tile) {
  tile.patches_of_draw.resize(std::max(tile.patches_of_draw.size(), tile.frame->draws.size()));
  const auto add = [&tile](int draw, Patch patch) {
    if (tile.patches_of_draw[draw].empty()) tile.draws_with_patches.push_back(draw);
    tile.patches_of_draw[draw].push_back(patch);
  };
  for (const Patch patch : patches) {
    if (patch.slot != kNoSlot) {
      add(tile.DrawOf(patch.slot), patch);
      continue;
    }
    Lanes<int32_t> draws;
    Store(LiveSlotsOf(patch, tile), draws);
    for (int32_t& slot_then_draw : draws) slot_then_draw = tile.DrawOf(slot_then_draw);
    for (LaneBits left = patch.live; left != 0;) {
      const int draw = draws[std::countr_zero(left)];
      const LaneBits own = left & ToBits(Int(draws) == draw);
      add(draw, {kNoSlot, patch.place, static_cast<uint16_t>(own)});
      left &= ~own;
    }
  }
}

}  // namespace

void ShadeVisible(const VisibilityPlane* samples, Tile& tile) {
  const FramePlan& frame = *tile.frame;
  if (tile.shaded == tile.count || frame.target->color.empty()) return;

  const StageScope scope(frame.meter, Stage::kShade);
  tile.shading = samples;
  int count = FindBlocks(tile);
  if (frame.samples.color_count > 1) count = FindLooseFragments(count, tile);
  const auto patches = std::span(tile.patches).first(count);
  const std::span<const int32_t> slots = ListVisibleSlots(patches, tile);
  MakePlanes(slots, tile);

  const int draw = tile.DrawOf(tile.shaded);
  bool one_draw = true;
  for (int slot = tile.shaded; slot < tile.count; slot += kLanes) {
    one_draw &= tile.DrawOf(slot) == draw;
  }
  if (one_draw) {
    ShadePatches(frame.draws[draw], patches, tile);
  } else {
    SortByDraw(patches, tile);
    for (const int each : tile.draws_with_patches) {
      ShadePatches(frame.draws[each], tile.patches_of_draw[each], tile);
      tile.patches_of_draw[each].clear();
    }
    tile.draws_with_patches.clear();
  }

  if (frame.samples.color_count == 1 || frame.draws[draw].blends) return;
  for (int block = 0; block < kTileBlocks; ++block) {
    if (tile.color.forms[block] == ColorTile::Form::kAllSamples) SpreadToSamples(block, tile);
  }
}

RASTRUM_SIMD_END
