// A toon shader, sixteen vertices or fragments at a time: three bands of light and a dark outline.
#include "toon_shader.h"

#include "rastrum/simd/shader.h"

RASTRUM_SIMD_BEGIN

void ShadeVertices(const Toon& /*toon*/, Vertices& vertices) {
  vertices.SetVarying(0, vertices.WorldNormal());
}

Vec4 ShadeFragments(const Toon& toon, const Fragments& in) {
  const Vec3 normal = Normalize(in.Varying3(0));
  const Float band = Floor(Saturate(Dot(normal, toon.to_light)) * 2.5F);
  const Vec3 lit = Vec3(toon.color) * (0.2F + 0.4F * band);
  const Mask outline = Dot(normal, in.ToEye()) < 0.25F;
  return {Select(outline, Vec3(0.F), lit), 1.F};
}
RASTRUM_SHADER(Toon)

RASTRUM_SIMD_END
