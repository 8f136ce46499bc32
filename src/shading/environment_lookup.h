// The light that an environment sends from a direction. See environment_state.h.
#pragma once

#include <span>

#include "rastrum/simd/shuffle.h"
#include "shading/surface.h"

RASTRUM_SIMD_BEGIN

struct GlossyRay {
  Vec3 direction;  // in world space, of any length
  Float roughness;
};

// For up to kBatchGroups rays. Any values are safe.
void FindGlossyLight(const EnvironmentUniforms& environment, std::span<const GlossyRay> rays,
                     Vec3* radiance);

// What a white matte surface sends out, not counting the main light.
RASTRUM_INLINE Vec3 MatteLightAt(const EnvironmentUniforms& environment, const Vec3& n) {
  const auto channel = [&](int c) {
    const glm::mat3& m = environment.matte[c].squares;
    const glm::vec3& linear = environment.matte[c].linear;
    return Max(n.x * ((n.x * m[0][0] + n.y * m[0][1]) + (n.z * m[0][2] + linear.x)) +
                   n.y * (n.y * m[1][1] + (n.z * m[1][2] + linear.y)) +
                   n.z * (n.z * m[2][2] + linear.z),
               0.F);
  };
  return environment.grey ? Vec3(channel(0)) : Vec3(channel(0), channel(1), channel(2));
}

// max(n.l, 0), with the corner rounded off as a wide light does.
RASTRUM_INLINE Float MainLightCosine(const MainLight& light, const Vec3& normal) {
  const Float cosine = Dot(normal, light.direction);
  const Float rising = Clamp(cosine + light.softness, 0.F, 2 * light.softness);
  return Max(Square(rising) * (0.25F / light.softness), cosine);
}

RASTRUM_SIMD_END
