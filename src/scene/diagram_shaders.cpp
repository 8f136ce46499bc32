#include "scene/diagram_shaders.h"

#include "rastrum/simd/shader.h"

RASTRUM_SIMD_BEGIN

RASTRUM_INLINE void ShadeVertices(const CountingProgram& /*program*/, Vertices& /*vertices*/) {}

RASTRUM_INLINE Vec4 ShadeFragments(const CountingProgram& /*program*/, const Fragments& /*in*/) {
  return Color(1.F / 255, 0, 0, 1);
}

RASTRUM_SHADER(CountingProgram)

using Program = SurfaceValueProgram;

RASTRUM_INLINE void ShadeVertices(const Program& program, Vertices& vertices) {
  const TextureMap& map = program.map;
  vertices.SetVarying(Program::kUv, TransformPoint(map.uv_transform, vertices.uv(map.uv_set)));
  vertices.SetVarying(Program::kPosition, vertices.WorldPosition());
  vertices.SetVarying(Program::kNormal, vertices.WorldNormal());
  vertices.SetVarying(Program::kAlpha, vertices.color().w * program.alpha);
}

RASTRUM_INLINE Vec3 SeenNormal(const Fragments& in) {
  const bool faces = in.draw().corners_per_primitive == 3;
  const bool smooth = in.draw().attributes.normals;
  if (!faces && !smooth) return in.ToEye();
  const Vec3 normal = smooth ? in.Varying3(Program::kNormal)
                             : Cross(in.Ddy3(Program::kPosition), in.Ddx3(Program::kPosition));
  const Mask is_seen = faces && smooth ? in.front_facing() : Dot(normal, in.ToEye()) >= 0.F;
  return Normalize(Select(is_seen, normal, -normal));
}

RASTRUM_INLINE Vec4 ShadeFragments(const Program& program, const Fragments& in) {
  const TextureMap& map = program.map;
  Float alpha = 1.F;
  if (in.draw().uses_alpha) {
    alpha = in.Sample(map.texture, Program::kUv, map.sampler).w * in.Varying(Program::kAlpha);
  }
  if (program.value == Program::Value::kNormal) {
    return {(program.world_to_view * SeenNormal(in) + 1.F) * 0.5F, alpha};
  }
  Float steps = float{Program::kNoMap};
  if (map) {
    steps = MipLevel(map.texture, map.sampler, in.Ddx2(Program::kUv), in.Ddy2(Program::kUv)) *
            Program::kStepsPerLevel;
  }
  return {steps / 255.F, 0.F, 0.F, alpha};
}

RASTRUM_SHADER(SurfaceValueProgram)

RASTRUM_SIMD_END
