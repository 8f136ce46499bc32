// The vectorised side of environments: filtering them, looking them up, and drawing them.
#include <numbers>

#include "rastrum/simd/shader.h"
#include "shading/environment_lookup.h"
#include "shading/tone_map.h"

RASTRUM_SIMD_BEGIN
namespace {

RASTRUM_INLINE Float WithSignOf(Float magnitude, Float sign) {
  return FloatFromBits(BitsOf(magnitude) | (BitsOf(sign) & INT32_MIN));
}

// atan2 in half turns, to within 4e-6.
RASTRUM_INLINE Float HalfTurns(Float y, Float x) {
  const Float t = Min(Abs(x), Abs(y)) / Max(Max(Abs(x), Abs(y)), 1e-30F);
  Float angle = t * std::numbers::inv_pi_v<float> *
                Polynomial(t * t, 0.999866F, -0.3302995F, 0.180141F, -0.085133F, 0.0208351F);
  angle = Select(Abs(y) > Abs(x), 0.5F - angle, angle);
  return WithSignOf(Select(x < 0.F, 1.F - angle, angle), y);
}

Vec3 SamplePanorama(const FloatImage& panorama, const Vec3& direction) {
  const int width = panorama.width();
  const int height = panorama.height();
  const Float across = Saturate(HalfTurns(direction.z, direction.x) * 0.5F + 0.5F);
  const Float down =
      Saturate(HalfTurns(Sqrt(Square(direction.x) + Square(direction.z)), direction.y));
  const Float x = across * static_cast<float>(width) - 0.5F;
  const Float y = down * static_cast<float>(height) - 0.5F;
  const Int left = RoundToInt(Floor(x));
  const Int top = RoundToInt(Floor(y));

  std::array<Lanes<int32_t>, 4> corners;
  for (int i = 0; i < 4; ++i) {
    const Int column = left + i % 2;
    Store(Clamp(top + i / 2, 0, height - 1) * width +
              Select(column < 0, width - 1, Select(column < width, column, 0)),
          corners[i]);
  }
  KeepInMemory(corners);
  std::array<Vec3, 4> colors;
  for (int i = 0; i < 4; ++i) {
    colors[i] = LoadQuads([&](int lane) { return panorama.Row(0) + corners[i][lane]; }).xyz();
  }
  return Mix(Mix(colors[0], colors[1], Fract(x)), Mix(colors[2], colors[3], Fract(x)), Fract(y));
}

RASTRUM_INLINE Float Unpack(Int packed) {
  return FloatFromBits((packed << PackedRadiance::kDroppedBits) + PackedRadiance::kDarkestBits);
}

}  // namespace

void FilterMirror(const FloatImage& panorama, std::span<VectorLanes> nodes) {
  for (VectorLanes& node : nodes) {
    Store(SamplePanorama(panorama, LoadVec3(node.data())), node.data());
  }
}

// The GGX lobe as seen head on, where (n.h)^2 is (1 + n.l) / 2 (Karis, 2013).
void FilterRough(std::span<const SkyPatch> sky, float roughness, std::span<VectorLanes> nodes) {
  const float alpha_squared = roughness * roughness * roughness * roughness;
  for (VectorLanes& node : nodes) {
    const Vec3 normal = Normalize(LoadVec3(node.data()));
    Vec3 sum(0.F);
    Float total = 0.F;
    for (const SkyPatch& patch : sky) {
      const Float cosine = Max(Dot(normal, patch.direction), 0.F);
      const Float weight =
          cosine * patch.share / Square(cosine * (alpha_squared - 1) + (alpha_squared + 1));
      sum += Vec3(patch.radiance) * weight;
      total += weight;
    }
    Store(sum / total, node.data());
  }
}

void FindGlossyLight(const EnvironmentUniforms& environment, std::span<const GlossyRay> rays,
                     Vec3* radiance) {
  constexpr int kPositionBits = 15;
  constexpr int kFraction = (1 << kPositionBits) - 1;
  struct Place {
    Lanes<int32_t> cell;
    Int across, down;
    Float rougher;
  };
  const Environment::State& state = environment.map.state();
  const glm::mat3 world_to_map = environment.world_to_map;
  std::array<Place, kBatchGroups> places;

  // Unfold the directions onto the square.
  std::array<Vec2, kBatchGroups> unfolded;
  for (size_t i = 0; i < rays.size(); ++i) {
    const Vec3 d = world_to_map * rays[i].direction;
    const Float fold = Min(d.z, 0.F);
    const Float scale = 0.5F / (Abs(d.x) + Abs(d.y) + Abs(d.z));
    unfolded[i] = Vec2(WithSignOf(Abs(d.x) - fold, d.x), WithSignOf(Abs(d.y) - fold, d.y)) * scale;
  }

  // Find their cells.
  for (size_t i = 0; i < rays.size(); ++i) {
    const Float step = Clamp(rays[i].roughness, 0.F, 0.9999F) * float{kRoughnessSteps};
    const Int level = RoundToInt(Floor(step));
    const Int side = LookUp(state.side.data(), level);
    const Float end = ToFloat((side << kPositionBits) - 1);
    const Int x = RoundToInt(Saturate(unfolded[i].x + 0.5F) * end);
    const Int y = RoundToInt(Saturate(unfolded[i].y + 0.5F) * end);
    const Int cell =
        LookUp(state.first_cell.data(), level) + (y >> kPositionBits) * side + (x >> kPositionBits);
    Store(environment.grey ? cell : cell + cell + cell, places[i].cell);
    places[i].across = InBothHalves(x & kFraction);
    places[i].down = InBothHalves(y & kFraction);
    places[i].rougher = Fract(step);
  }

  const float unit = state.unit * environment.intensity;
  for (int c = 0; c < state.channels; ++c) {
    const Environment::State::Cell* cells = state.cells.data() + c;
    for (size_t i = 0; i < rays.size(); ++i) {
      const Place& place = places[i];
      const Vec4 corners =
          LoadQuads([&](int lane) { return cells + static_cast<uint32_t>(place.cell[lane]); });
      const Int both =
          MixPairs(MixPairs(BitsOf(corners.x), BitsOf(corners.y), place.across),
                   MixPairs(BitsOf(corners.z), BitsOf(corners.w), place.across), place.down);
      const Float value = Mix(Unpack(both & 0xFFFF), Unpack(both >> 16), place.rougher);
      const Float light = (value - PackedRadiance::kDarkest) * unit;
      if (c == 0) radiance[i] = Vec3(light);
      if (c > 0) (c == 1 ? radiance[i].y : radiance[i].z) = light;
    }
  }
}

RASTRUM_INLINE void ShadeVertices(const BackgroundProgram& program, Vertices& vertices) {
  const Vec3 corner = vertices.position();
  vertices.SetClipPosition({corner, 1.F});
  vertices.SetVarying(0, TransformPoint(program.clip_to_direction, Vec2(corner.x, corner.y)));
}

RASTRUM_INLINE Vec4 ShadeFragments(const BackgroundProgram& program, const Fragments& in) {
  const EnvironmentUniforms& environment = program.environment;
  const GlossyRay ray{in.Varying3(0), program.blur};
  Vec3 radiance(0.F);
  if (environment.map && program.blur > 0) {
    FindGlossyLight(environment, {&ray, 1}, &radiance);
  } else if (environment.map) {
    radiance =
        SamplePanorama(environment.map.state().panorama, environment.world_to_map * ray.direction) *
        environment.intensity;
  }
  return {ApplyToneMap(program.tone_map, radiance), 1.F};
}

RASTRUM_SHADER(BackgroundProgram)

RASTRUM_SIMD_END
