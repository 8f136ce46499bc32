// How a surface point reflects punctual lights: Blinn-Phong, and the BRDF of glTF 2.0, appendix B.
#pragma once

#include <numbers>
#include <span>

#include "rastrum/simd/math.h"
#include "shading/shadow_lookup.h"
#include "shading/surface.h"

RASTRUM_SIMD_BEGIN

inline constexpr float kInversePi = std::numbers::inv_pi_v<float>;

struct SurfacePoint {
  Vec3 position;  // needed only under point and spot lights, and shadows
  Vec3 normal;
  Vec3 unmapped_normal;  // needed only for shadows
  Vec3 to_eye;
  Float n_dot_v;
  Vec3 base_color;
  Float metallic;
  Float roughness;
  Float occlusion;
  // These three are set only if Lobes says that they are needed.
  Vec3 dielectric_f0;
  Float dielectric_f90;
  Float transmission;

  Float lit;         // the share of the light in hand that no shadow hides
  Vec3 matte_light;  // what the environment would make a white matte surface send out
  Vec3 radiance;     // what leaves it towards the eye; the functions below add to it
};
using SurfacePoints = std::span<SurfacePoint>;

RASTRUM_INLINE Float Largest(const Vec3& a) { return Max(Max(a.x, a.y), a.z); }

// If there is a shadow map, sets each point's `lit` and returns true.
RASTRUM_INLINE bool FindShadow(const ShadowUniforms& shadow, SurfacePoints points) {
  if (!shadow.map) return false;
  for (SurfacePoint& point : points) {
    point.lit = LitShare(shadow, point.position, point.unmapped_normal);
  }
  return true;
}

// One light as a point sees it, with the cosines between normal, light, view and half vector.
// The half vector is (l + v) / |l + v|, so its cosines follow from the others without finding it.
struct Incidence {
  Float strength;  // n.l, times the light's falloff
  Float n_dot_l;
  Float n_dot_sum;    // n.(l + v)
  Float sum_squared;  // |l + v|^2
};

RASTRUM_INLINE Incidence IncidenceOf(const LightSourceUniforms& light, bool shadowed,
                                     const SurfacePoint& point) {
  Vec3 to_light = light.backwards;
  Float falloff = 1.F;
  if (light.type != Light::Type::kDirectional) {
    const Vec3 offset = Vec3(light.position) - point.position;
    const Float distance_squared = Max(Dot(offset, offset), 1e-30F);
    const Float inverse_distance = 1.F / Sqrt(distance_squared);
    to_light = offset * inverse_distance;
    falloff = Saturate(1.F - Square(distance_squared * light.inverse_range_squared)) *
              Square(inverse_distance);
    if (light.type == Light::Type::kSpot) {
      falloff *=
          Square(Saturate(Dot(to_light, light.backwards) * light.cone_scale + light.cone_offset));
    }
  }
  if (shadowed) falloff *= point.lit;
  const Float n_dot_l = Max(Dot(point.normal, to_light), 0.F);
  return {n_dot_l * falloff, n_dot_l, Max(n_dot_l + point.n_dot_v, 0.F),
          Max(2.F + 2.F * Dot(to_light, point.to_eye), 1e-6F)};
}

inline void AddBlinnPhong(const Surface& surface, SurfacePoints points) {
  const float highlight_scale = kDielectricF0 * (surface.shininess + 8) / 8;
  const float half_shininess = surface.shininess / 2;
  const float least_cosine_squared = surface.least_shiny_cosine_squared;
  for (const LightUniforms& uniforms : surface.lights) {
    const bool shadowed = FindShadow(uniforms.shadow, points);
    const LightSourceUniforms light = uniforms.source;
    const Vec3 radiance = light.radiance * kInversePi;
    std::array<Float, kBatchGroups> strengths;
    std::array<Float, kBatchGroups> highlights;
    std::array<size_t, kBatchGroups> shining;
    size_t count = 0;
    for (size_t i = 0; i < points.size(); ++i) {
      const Incidence in = IncidenceOf(light, shadowed, points[i]);
      const Mask shines = Square(in.n_dot_sum) > in.sum_squared * least_cosine_squared;
      strengths[i] = in.strength;
      highlights[i] = Select(shines, Min(Square(in.n_dot_sum) / in.sum_squared, 1.F), 0.F);
      shining[count] = i;
      count += Any(shines) ? 1 : 0;
    }

    // From the square of n.h to its power. As one loop, this would wait on its own results.
    std::array<Float, kBatchGroups> exponents;
    for (const size_t i : std::span(shining).first(count))
      exponents[i] = Log2(highlights[i]) * half_shininess;
    for (const size_t i : std::span(shining).first(count)) {
      highlights[i] = Select(highlights[i] > 0.F, Exp2(exponents[i]) * highlight_scale, 0.F);
    }
    for (size_t i = 0; i < points.size(); ++i) {
      points[i].radiance += radiance * strengths[i] * (points[i].base_color + highlights[i]);
    }
  }
}

RASTRUM_INLINE Float PowerOfFive(Float x) { return Square(Square(x)) * x; }

// The parts of the BRDF that are the same for every light.
struct Reflectance {
  Vec3 diffuse;
  Vec3 f0;
  Float alpha_squared;
  Float view_masking;
};

RASTRUM_INLINE Reflectance ReflectanceOf(const SurfacePoint& point, const Lobes& lobes) {
  const Vec3 f0 = lobes.plain_dielectric ? Vec3(kDielectricF0) : point.dielectric_f0;
  const Float matte = (1.F - point.metallic) * (1.F - Largest(f0));
  const Float alpha_squared = Square(Square(Clamp(point.roughness, kLeastRoughness, 1.F)));
  return {point.base_color * (lobes.transmission ? matte * (1.F - point.transmission) : matte),
          Mix(f0, point.base_color, point.metallic), alpha_squared,
          Sqrt(Mix(alpha_squared, 1.F, Square(point.n_dot_v)))};
}

// The GGX distribution times height-correlated Smith visibility, times pi, as one fraction.
RASTRUM_INLINE Float SpecularLobe(const Incidence& in, const Reflectance& reflectance,
                                  Float n_dot_v) {
  const Float alpha_squared = reflectance.alpha_squared;
  const Float n_dot_sum_squared = Min(Square(in.n_dot_sum), in.sum_squared);
  const Float spread = n_dot_sum_squared * alpha_squared + (in.sum_squared - n_dot_sum_squared);
  const Float light_masking = Sqrt(Mix(alpha_squared, 1.F, Square(in.n_dot_l)));
  const Float masking = in.n_dot_l * reflectance.view_masking + Abs(n_dot_v) * light_masking;
  return Select(in.n_dot_sum > 0.F, alpha_squared * 0.5F * Square(in.sum_squared), 0.F) /
         Max(Square(spread) * masking, 1e-30F);
}

inline void AddLights(const Surface& surface, const Lobes& lobes, SurfacePoints points) {
  if (surface.lights.empty()) return;
  std::array<Reflectance, kBatchGroups> reflectances;
  for (size_t i = 0; i < points.size(); ++i) reflectances[i] = ReflectanceOf(points[i], lobes);

  for (const LightUniforms& uniforms : surface.lights) {
    const bool shadowed = FindShadow(uniforms.shadow, points);
    const LightSourceUniforms light = uniforms.source;
    const Vec3 radiance = light.radiance * kInversePi;
    for (size_t i = 0; i < points.size(); ++i) {
      const Incidence in = IncidenceOf(light, shadowed, points[i]);
      if (!Any(in.strength > 0.F)) continue;
      const Reflectance& reflectance = reflectances[i];
      const Float specular = SpecularLobe(in, reflectance, points[i].n_dot_v);
      // Schlick's Fresnel term is f0 * (1 - grazing) + grazing.
      const Float grazing = PowerOfFive(1.F - 0.5F * Sqrt(in.sum_squared));
      const Float at_grazing = grazing * in.strength;
      points[i].radiance += radiance * ((reflectance.diffuse + reflectance.f0 * specular) *
                                            (in.strength - at_grazing) +
                                        specular * at_grazing);
      if (lobes.plain_dielectric) continue;
      // What a weakened dielectric does not reflect at a slant goes on to the diffuse lobe.
      SurfacePoint& point = points[i];
      const Vec3 matte = point.base_color * (lobes.transmission ? 1.F - point.transmission : 1.F);
      point.radiance += radiance * (matte - specular) *
                        (at_grazing * (1.F - point.metallic) * (1.F - point.dielectric_f90));
    }
  }
}

RASTRUM_SIMD_END
