#pragma once

#include "rastrum/light.h"
#include "rastrum/simd/math.h"

RASTRUM_SIMD_BEGIN

// Khronos PBR Neutral. It takes off the 4% that dielectrics add, leaves colours up to 0.76 alone,
// and squeezes brighter ones towards white without changing their hue.
// Where the colour is added to one already mapped, `opacity` keeps the 4% from going twice.
RASTRUM_INLINE Vec3 ApplyToneMap(ToneMap tone_map, Vec3 color, Float opacity = 1.F) {
  if (tone_map == ToneMap::kNone) return color;
  constexpr float kKnee = 0.76F;
  constexpr float kHeadroom = 1 - kKnee;
  constexpr float kDesaturation = 0.15F;

  const Float least = Min(Min(color.x, color.y), Min(color.z, 0.08F));
  color = color - (least - 6.25F * least * least) * opacity;
  const Float peak = Max(Max(color.x, color.y), color.z);
  const Mask bright = peak > kKnee;
  if (!Any(bright)) return color;
  const Float new_peak = 1.F - kHeadroom * kHeadroom / (peak + (kHeadroom - kKnee));
  const Float whiteness = 1.F - 1.F / (kDesaturation * (peak - new_peak) + 1.F);
  return Select(bright, Mix(color * (new_peak / peak), Vec3(new_peak), whiteness), color);
}

RASTRUM_SIMD_END
