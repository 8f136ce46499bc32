// How a surface point reflects light: Blinn-Phong, and the BRDF of glTF 2.0, appendix B.
#pragma once

#include <numbers>

#include "rastrum/simd/math.h"
#include "shading/surface.h"

RASTRUM_SIMD_BEGIN

inline constexpr float kInversePi = std::numbers::inv_pi_v<float>;
// What a dielectric reflects head on.
inline constexpr float kDielectricF0 = 0.04F;

struct SurfacePoint {
  Vec3 position;  // needed only under point and spot lights
  Vec3 normal;
  Vec3 to_eye;
  Vec3 base_color;
  Float metallic;
  Float roughness;
  Float occlusion;
};

// One light as a point sees it, with the cosines between normal, light, view and half vector.
// The half vector is (l + v) / |l + v|, so its cosines follow from the others without finding it.
struct Incidence {
  Float strength;  // n.l, times the light's falloff
  Float n_dot_l;
  Float n_dot_sum;    // n.(l + v)
  Float sum_squared;  // |l + v|^2
};

RASTRUM_INLINE Incidence IncidenceOf(const LightUniforms& light, const SurfacePoint& point,
                                     Float n_dot_v) {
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
  const Float n_dot_l = Max(Dot(point.normal, to_light), 0.F);
  return {n_dot_l * falloff, n_dot_l, Max(n_dot_l + n_dot_v, 0.F),
          Max(2.F + 2.F * Dot(to_light, point.to_eye), 1e-6F)};
}

// The ambient light is linear in height, so its mean over a lobe is its value at the lobe's
// centroid. `height` is that of the centroid: 2/3 of the normal's for a matte surface.
RASTRUM_INLINE Vec3 AmbientAt(const AmbientLight& ambient, Float height) {
  return Mix(ambient.ground, ambient.sky, height * 0.5F + 0.5F);
}

RASTRUM_INLINE Vec3 BlinnPhong(const Surface& surface, const SurfacePoint& point) {
  const Float n_dot_v = Dot(point.normal, point.to_eye);
  const float highlight_scale = kDielectricF0 * (surface.shininess + 8) / 8 * kInversePi;
  Vec3 diffuse(0.F);
  Vec3 specular(0.F);
  for (const LightUniforms& light : surface.lights) {
    const Incidence in = IncidenceOf(light, point, n_dot_v);
    diffuse += Vec3(light.radiance) * in.strength;
    const Mask shines = Square(in.n_dot_sum) > in.sum_squared * surface.least_shiny_cosine_squared;
    if (!Any(shines)) continue;
    const Float n_dot_h_squared = Min(Square(in.n_dot_sum) / in.sum_squared, 1.F);
    const Float highlight = Exp2(Log2(n_dot_h_squared) * (surface.shininess / 2));
    specular += Vec3(light.radiance) * Select(shines, highlight * in.strength, 0.F);
  }
  diffuse = diffuse * kInversePi;
  if (surface.has_ambient) {
    diffuse += AmbientAt(surface.ambient, Dot(point.normal, surface.ambient.up) * (2.F / 3));
  }
  return point.base_color * diffuse + specular * highlight_scale;
}

RASTRUM_INLINE Float PowerOfFive(Float x) { return Square(Square(x)) * x; }

RASTRUM_INLINE Vec3 MetallicRoughness(const Surface& surface, const SurfacePoint& point) {
  const Float signed_n_dot_v = Dot(point.normal, point.to_eye);
  const Float n_dot_v = Abs(signed_n_dot_v);
  const Float alpha_squared = Square(Square(Clamp(point.roughness, kLeastRoughness, 1.F)));
  const Float view_masking = Sqrt(Mix(alpha_squared, 1.F, Square(n_dot_v)));
  const Vec3 f0 = Mix(Vec3(kDielectricF0), point.base_color, point.metallic);
  const Vec3 diffuse = point.base_color * ((1.F - point.metallic) * (1 - kDielectricF0));

  Vec3 color(0.F);
  for (const LightUniforms& light : surface.lights) {
    const Incidence in = IncidenceOf(light, point, signed_n_dot_v);
    if (!Any(in.strength > 0.F)) continue;

    // The GGX distribution times height-correlated Smith visibility, times pi, as one fraction.
    const Float n_dot_sum_squared = Min(Square(in.n_dot_sum), in.sum_squared);
    const Float spread = n_dot_sum_squared * alpha_squared + (in.sum_squared - n_dot_sum_squared);
    const Float light_masking = Sqrt(Mix(alpha_squared, 1.F, Square(in.n_dot_l)));
    const Float masking = in.n_dot_l * view_masking + n_dot_v * light_masking;
    const Float specular = Select(
        in.n_dot_sum > 0.F,
        alpha_squared * 0.5F * Square(in.sum_squared) / Max(Square(spread) * masking, 1e-30F), 0.F);

    const Float grazing = PowerOfFive(1.F - 0.5F * Sqrt(in.sum_squared));
    const Vec3 reflected = (diffuse + f0 * specular) * (1.F - grazing) + specular * grazing;
    color += Vec3(light.radiance) * reflected * in.strength;
  }
  color = color * kInversePi;

  if (surface.has_ambient) {
    const glm::vec3& up = surface.ambient.up;
    const Float normal_height = Dot(point.normal, up);
    const Float mirror_height = normal_height * (2.F * signed_n_dot_v) - Dot(point.to_eye, up);
    const Float matte_height = normal_height * (2.F / 3);
    const Float grazing = PowerOfFive(1.F - n_dot_v) * (1.F - point.roughness);
    const Vec3 specular =
        AmbientAt(surface.ambient, Mix(mirror_height, matte_height, point.roughness)) *
        (f0 * (1.F - grazing) + grazing);
    color += (AmbientAt(surface.ambient, matte_height) * diffuse * (1.F - grazing) + specular) *
             point.occlusion;
  }
  return color;
}

RASTRUM_SIMD_END
