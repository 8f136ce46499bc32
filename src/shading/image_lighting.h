// What surfaces reflect of an environment: the split sum (Karis, 2013), with the light that bounces
// more than once between microfacets put back, so that a white surface loses none.
#pragma once

#include "shading/environment_lookup.h"
#include "shading/lighting.h"

RASTRUM_SIMD_BEGIN

// Fits to integrals of the specular lobe over the hemisphere. Where n.v is over 0.2, their errors
// are at most 0.031 and 0.027.
struct LobeIntegrals {
  Float lost;     // the share of the light that one bounce does not send out
  Float grazing;  // the mean of Schlick's (1 - v.h)^5
};

RASTRUM_INLINE LobeIntegrals IntegralsOf(const SurfacePoint& point) {
  const Float r = Saturate(point.roughness);
  const Float x = Saturate(1.F - Abs(point.n_dot_v));
  const Float lost = Square(r) * (Polynomial(r, -1.1429F, 4.2191F, -2.3523F) +
                                  x * Polynomial(r, 2.6996F, -6.5439F, 3.4382F));
  const Float grazing = PowerOfFive(x) * Polynomial(r, 1.F, -1.0805F, -2.1984F, 2.399F) +
                        Square(x) * (r - Square(r)) * 0.3574F;
  return {Max(lost, 0.F), Max(grazing, 0.F)};
}

// Later bounces are tinted once more by the surface.
template <class Value>
RASTRUM_INLINE Value SpecularAlbedo(const Value& f0, Float f90, const LobeIntegrals& lobe) {
  return (f0 * (1.F - lobe.grazing) + f90 * lobe.grazing) * (f0 * lobe.lost + (1.F - lobe.lost));
}

RASTRUM_INLINE Vec3 DielectricAlbedo(const Lobes& lobes, const SurfacePoint& point,
                                     const LobeIntegrals& lobe) {
  return lobes.plain_dielectric ? Vec3(SpecularAlbedo(Float(kDielectricF0), 1.F, lobe))
                                : SpecularAlbedo(point.dielectric_f0, point.dielectric_f90, lobe);
}

// Sets each point's matte_light.
inline void FindMatteLight(const EnvironmentUniforms& environment, SurfacePoints points) {
  const MainLight main = environment.main;
  const bool shadowed = FindShadow(environment.shadow, points);
  for (SurfacePoint& point : points) {
    Float cosine = MainLightCosine(main, point.normal);
    if (shadowed) cosine *= point.lit;
    point.matte_light =
        (MatteLightAt(environment, point.normal) + Vec3(main.strength) * cosine) * point.occlusion;
  }
}

inline void AddMatteEnvironment(const Surface& surface, SurfacePoints points) {
  if (!surface.environment.map) return;
  FindMatteLight(surface.environment, points);
  for (SurfacePoint& point : points) point.radiance += point.base_color * point.matte_light;
}

inline void AddEnvironment(const Surface& surface, const Lobes& lobes, SurfacePoints points) {
  const EnvironmentUniforms& environment = surface.environment;
  if (!environment.map) return;
  FindMatteLight(environment, points);

  // A rough lobe leans from the mirror direction towards the normal.
  std::array<GlossyRay, kBatchGroups> rays;
  for (size_t i = 0; i < points.size(); ++i) {
    const SurfacePoint& point = points[i];
    const Float lean = Square(Square(point.roughness));
    const Float mirror = 1.F - lean;
    rays[i] = {point.normal * (2.F * point.n_dot_v * mirror + lean) - point.to_eye * mirror,
               point.roughness};
  }
  std::array<Vec3, kBatchGroups> glossy;
  FindGlossyLight(environment, std::span(rays).first(points.size()), glossy.data());

  // In shadow, a ray towards the main light finds no more than the light around it.
  for (size_t i = 0; environment.shadow.map && i < points.size(); ++i) {
    const Vec3 direction = Normalize(rays[i].direction);
    const Vec3 around = MatteLightAt(environment, direction);
    const Float towards = Dot(direction, environment.main.direction) + points[i].roughness;
    const Vec3 dimmed(Min(glossy[i].x, around.x), Min(glossy[i].y, around.y),
                      Min(glossy[i].z, around.z));
    glossy[i] = Mix(glossy[i], dimmed, (1.F - points[i].lit) * Saturate(towards * 4.F - 2.F));
  }

  for (size_t i = 0; i < points.size(); ++i) {
    SurfacePoint& point = points[i];
    const LobeIntegrals lobe = IntegralsOf(point);
    Vec3 specular = DielectricAlbedo(lobes, point, lobe);
    Float matte = 1.F - (lobes.plain_dielectric ? specular.x : Largest(specular));
    if (lobes.metal) {
      specular = Mix(specular, SpecularAlbedo(point.base_color, 1.F, lobe), point.metallic);
      matte *= 1.F - point.metallic;
    }
    if (lobes.transmission) matte *= 1.F - point.transmission;
    point.radiance +=
        glossy[i] * point.occlusion * specular + point.matte_light * matte * point.base_color;
  }
}

RASTRUM_SIMD_END
