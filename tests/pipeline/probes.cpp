#include "probes.h"

#include "rastrum/simd/shader.h"

RASTRUM_SIMD_BEGIN

// The colour goes through the last varyings that a shader can have.
constexpr int kColor = kMaxVaryings - 4;

void ShadeVertices(const TintProbe& /*probe*/, Vertices& vertices) {
  vertices.SetVarying(0, vertices.uv());
  for (int i = 2; i < kColor; ++i) vertices.SetVarying(i, Float(-1.F));
  vertices.SetVarying(kColor, vertices.color());
}

Vec4 ShadeFragments(const TintProbe& probe, const Fragments& in) {
  const Vec4 color = in.Sample(probe.texture, 0) * in.Varying4(kColor) * probe.tint;
  return Select(in.front_facing(), color, color * 0.5F);
}

RASTRUM_SHADER(TintProbe)

MathResults ProbeMath(const Lanes<float>& x, const Lanes<float>& y) {
  MathResults results;
  Store(Log2(x), results.log2);
  Store(Exp2(y), results.exp2);
  Store(Pow(x, y), results.pow);
  Store(Saturate(x), results.saturate);
  return results;
}

RASTRUM_SIMD_END
