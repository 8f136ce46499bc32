#include "tint_shader.h"

#include <rastrum/simd/shader.h>

RASTRUM_SIMD_BEGIN

void ShadeVertices(const Tint& /*tint*/, Vertices& /*vertices*/) {}

Vec4 ShadeFragments(const Tint& tint, const Fragments& /*in*/) { return {Vec3(tint.color), 1.F}; }

RASTRUM_SHADER(Tint)

RASTRUM_SIMD_END
