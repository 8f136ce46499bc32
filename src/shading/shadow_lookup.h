// How much of a light reaches a point: percentage-closer filtering (Reeves et al., 1987) under a
// smooth kernel, with each texel compared against the plane of the surface.
#pragma once

#include "rastrum/simd/shuffle.h"
#include "shading/surface.h"

RASTRUM_SIMD_BEGIN

// Turns a point and its normal into the frame of the cube's face that holds the point, as
// CubeFaceView() in shadows.cpp does, and returns the face.
RASTRUM_INLINE Int TurnToCubeFace(Vec3& point, Vec3& normal) {
  const Mask on_x = Abs(point.x) >= Max(Abs(point.y), Abs(point.z));
  const Mask on_y = Abs(point.y) >= Abs(point.z);
  const auto axis_last = [&](const Vec3& v) {
    return Select(on_x, Vec3(v.y, v.z, v.x), Select(on_y, Vec3(v.z, v.x, v.y), v));
  };
  point = axis_last(point);
  normal = axis_last(normal);
  const Mask negative = point.z < 0.F;
  const Float sign = Select(negative, 1.F, -1.F);
  point = point * Vec3(sign, 1.F, sign);
  normal = normal * Vec3(sign, 1.F, sign);
  return Select(on_x, Int(0), Select(on_y, Int(2), Int(4))) + Select(negative, Int(1), Int(0));
}

// From 0 in full shadow to 1. Any values are safe.
inline Float LitShare(const ShadowUniforms& shadow, const Vec3& position,
                      const Vec3& world_normal) {
  constexpr float kLiftTexels = 1.5F;
  constexpr float kSteepest = 8;
  // A texel shadows the point only if it rises above the plane by this much of its distance. That
  // spares gently hollow surfaces, and faces whose normals are smoothed.
  constexpr float kLeastRise = 0.35F;
  const Grid<float>& depths = shadow.map->depth;
  const int side = depths.width();
  const int taps = shadow.map->soft ? 8 : 4;
  const float half_side = static_cast<float>(side) / 2;

  // Into the light's view, and off the surface by a little more than a texel.
  Vec3 point = shadow.world_to_view * (position - shadow.origin);
  Vec3 normal = shadow.world_to_view * world_normal;
  const Int face = shadow.map->cube ? TurnToCubeFace(point, normal) : Int(0);
  const auto w_of = [&](const Vec3& p) { return shadow.perspective ? Max(-p.z, 1e-30F) : 1.F; };
  const Float texel = w_of(point) * (1 / shadow.texels_per_unit);
  const Vec3 to_light = shadow.perspective ? Normalize(-point) : Vec3(0.F, 0.F, 1.F);
  const Float facing = Max(Dot(normal, to_light), 1 / kSteepest);
  point += normal * (texel * kLiftTexels);

  // The depth there, and how the plane's depth changes from texel to texel.
  const Float inverse_w = 1.F / w_of(point);
  const Float depth = (point.z * shadow.depth_scale + shadow.depth_offset) * inverse_w;
  const Float depth_of_texel =
      texel * (shadow.perspective ? depth * inverse_w : Float(shadow.depth_scale));
  const Float tilt = depth_of_texel * to_light.z / facing;
  const Vec2 slope(-normal.x * tilt, normal.y * tilt);
  const Float rise = depth_of_texel * kLeastRise / facing;

  const Float x = half_side + point.x * inverse_w * shadow.texels_per_unit;
  const Float y = half_side - point.y * inverse_w * shadow.texels_per_unit;
  const Mask inside = Max(Abs(x - half_side), Abs(y - half_side)) < half_side;
  const float reach = static_cast<float>(taps) / 2;
  const auto first_tap = [&](Float at) {
    return Clamp(Floor(at + (0.5F - reach)), 0.F, static_cast<float>(side - taps));
  };
  const Float left = first_tap(x);
  const Float top = first_tap(y);
  Lanes<int32_t> first;
  Store((face * side + RoundToInt(top)) * side + RoundToInt(left), first);
  KeepInMemory(first);

  struct Tap {
    Float weight, depth;
  };
  const auto tap_at = [&](Float offset, Float depth_slope) {
    return Tap{Square(Max(1.F - Square(offset * (1 / reach)), 0.F)),
               offset * depth_slope + Abs(offset) * rise};
  };
  std::array<Tap, 8> columns;
  Float row_total = 0.F;
  for (int i = 0; i < taps; ++i) {
    columns[i] = tap_at(left - x + (static_cast<float>(i) + 0.5F), slope.x);
    row_total += columns[i].weight;
  }
  Float hidden = 0.F;
  Float total = 0.F;
  for (int j = 0; j < taps; ++j) {
    const Tap row = tap_at(top - y + (static_cast<float>(j) + 0.5F), slope.y);
    const Float row_depth = depth + row.depth;
    Float row_hidden = 0.F;
    for (int i = 0; i < taps; i += 4) {
      const float* start = depths.Row(j) + i;
      const Vec4 seen = LoadQuads([&](int lane) { return start + first[lane]; });
      const auto hides = [&](Float closest, const Tap& column) {
        return Select(closest > Max(row_depth + column.depth, 0.F), column.weight, 0.F);
      };
      row_hidden += (hides(seen.x, columns[i]) + hides(seen.y, columns[i + 1])) +
                    (hides(seen.z, columns[i + 2]) + hides(seen.w, columns[i + 3]));
    }
    hidden += row_hidden * row.weight;
    total += row_total * row.weight;
  }
  return Select(inside, Saturate(1.F - hidden / Max(total, 1e-30F)), 1.F);
}

RASTRUM_SIMD_END
