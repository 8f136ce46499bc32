// What can lie over the base material: KHR_materials_sheen and KHR_materials_clearcoat. Each dims
// the radiance found so far and adds its own.
#pragma once

#include "shading/image_lighting.h"

RASTRUM_SIMD_BEGIN

inline constexpr float kLeastSheenRoughness = 0.07F;

struct Sheen {
  Vec3 color;
  Float roughness;
};

// A fit to the integral of the lobe in AddSheen(), with a mean error of 0.04.
RASTRUM_INLINE Float SheenAlbedo(Float r, Float n_dot_v) {
  const Float x = Saturate(1.F - Abs(n_dot_v));
  return Saturate(r * (Polynomial(r, -0.0293F, 0.1843F) + x * Polynomial(r, 0.6353F, -0.3387F) +
                       Square(x) * Polynomial(r, 0.5015F, -0.4753F)) +
                  PowerOfFive(x) * Polynomial(r, 1.2253F, -1.2636F));
}

// The Charlie distribution (Conty and Kulla, 2017) with Ashikhmin's visibility term.
inline void AddSheen(const Surface& surface, const Sheen* sheens, SurfacePoints points) {
  for (size_t i = 0; i < points.size(); ++i) {
    SurfacePoint& point = points[i];
    const Vec3 albedo = sheens[i].color * SheenAlbedo(sheens[i].roughness, point.n_dot_v);
    point.radiance = point.radiance * (1.F - Largest(albedo));
    if (surface.environment.map) point.radiance += albedo * point.matte_light;
  }
  for (const LightUniforms& light : surface.lights) {
    const bool shadowed = FindShadow(light.shadow, points);
    for (size_t i = 0; i < points.size(); ++i) {
      const Incidence in = IncidenceOf(light.source, shadowed, points[i]);
      const Float power = 1.F / Square(Clamp(sheens[i].roughness, kLeastSheenRoughness, 1.F));
      const Float sine_squared = 1.F - Square(in.n_dot_sum) / in.sum_squared;
      const Float masking = Mix(in.n_dot_l, 1.F, Abs(points[i].n_dot_v));
      const Float lobe =
          (2.F + power) * Pow(sine_squared, power * 0.5F) * (kInversePi / 8) / Max(masking, 1e-6F);
      points[i].radiance += sheens[i].color * light.source.radiance * (lobe * in.strength);
    }
  }
}

// `coats` are the points with the coat's normal and roughness. Its lobe is that of a white metal.
inline void AddClearcoat(const Surface& surface, const Float* strengths, SurfacePoints coats,
                         SurfacePoints points) {
  for (SurfacePoint& coat : coats) {
    coat.base_color = Vec3(1.F);
    coat.metallic = 1.F;
    coat.radiance = Vec3(0.F);
  }
  AddLights(surface, {}, coats);
  AddEnvironment(surface, {}, coats);
  for (size_t i = 0; i < points.size(); ++i) {
    const Float fresnel = Mix(kDielectricF0, 1.F, PowerOfFive(1.F - Abs(coats[i].n_dot_v)));
    points[i].radiance = Mix(points[i].radiance, coats[i].radiance, strengths[i] * fresnel);
  }
}

RASTRUM_SIMD_END
