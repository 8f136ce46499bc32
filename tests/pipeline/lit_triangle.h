// Lighting in double precision.
#pragma once

#include <numbers>

#include "formulas.h"
#include "helpers.h"
#include "rastrum/surface_shader.h"

namespace rastrum::formulas {

using std::numbers::pi;

// The maps of these materials have one texel.
inline dvec3 ValueOf(const TextureMap& map) { return map ? TexelOf(map.texture, 0, 0) : dvec4(1); }

// Appendix B of glTF 2.0.
inline dvec3 GltfBrdf(const Material& material, const dvec3& base, dvec3 n, dvec3 l, dvec3 v) {
  const dvec3 factors = ValueOf(material.metallic_roughness_map);
  const double a2 = std::pow(std::max(material.roughness * factors.g, 0.045), 4);
  const dvec3 h = glm::normalize(l + v);
  const double nh = glm::dot(n, h);
  const double nl = std::abs(glm::dot(n, l));
  const double nv = std::abs(glm::dot(n, v));
  const double distribution = nh > 0 ? a2 / (pi * std::pow(nh * nh * (a2 - 1) + 1, 2)) : 0;
  const double visibility =
      0.5 / (nv * std::sqrt(a2 + (1 - a2) * nl * nl) + nl * std::sqrt(a2 + (1 - a2) * nv * nv));
  const dvec3 specular(distribution * visibility);
  const double schlick = std::pow(1 - std::abs(glm::dot(v, h)), 5);
  return glm::mix(glm::mix(base / pi, specular, 0.04 + 0.96 * schlick),
                  specular * (base + (1.0 - base) * schlick), material.metallic * factors.b);
}

inline dvec3 BlinnPhongBrdf(const Material& material, const dvec3& base, dvec3 n, dvec3 l,
                            dvec3 v) {
  const double s = std::clamp(2 / std::pow(material.roughness, 4) - 2, 1.0, 2048.0);
  const double nh = std::max(glm::dot(n, glm::normalize(l + v)), 0.0);
  return base / pi + 0.04 * (s + 8) / (8 * pi) * std::pow(nh, s);
}

// KHR_lights_punctual.
inline double Attenuation(const Light& light, const dvec3& position, const dvec3& l) {
  if (light.type == Light::Type::kDirectional) return 1;
  const double distance = glm::distance(light.position, position);
  const double falloff =
      std::max(1 - std::pow(distance / light.range, 4), 0.0) / (distance * distance);
  if (light.type == Light::Type::kPoint) return falloff;
  const double outer = std::cos(light.outer_cone_radians);
  const double cone = (-glm::dot(l, glm::normalize(dvec3(light.direction))) - outer) /
                      (std::cos(light.inner_cone_radians) - outer);
  return falloff * std::pow(std::clamp(cone, 0.0, 1.0), 2);
}

// Khronos PBR Neutral.
inline dvec3 Neutral(dvec3 color) {
  const double least = std::min({color.r, color.g, color.b});
  color -= least <= 0.08 ? least - least * least / (4 * 0.04) : 0.04;
  const double peak = std::max({color.r, color.g, color.b});
  if (peak <= 0.76) return color;
  const double new_peak = 1 - 0.24 * 0.24 / (peak + 1 - 2 * 0.76);
  return glm::mix(dvec3(new_peak), color * new_peak / peak, 1 / (0.15 * (peak - new_peak) + 1));
}

// One triangle with a random material, lights, instance and view, and its colour by ray casting.
class LitTriangle {
 public:
  LitTriangle(Random& random, Shading shading)
      : shading_(shading),
        side_(random.Below(2) == 0 ? 1 : -1),
        stage_{random.InCube(-1, 1) + dvec3(0, 0, 3.5 * side_), random.Below(2) == 0} {
    ChooseGeometry(random);
    ChooseMaterial(random);
    for (const auto type : {Light::Type::kDirectional, Light::Type::kPoint, Light::Type::kSpot}) {
      if (random.Below(3) == 0) continue;
      const dvec3 position = random.InCube(-1.5, 1.5) + dvec3(0, 0, 2 * side_);
      lighting_.lights.push_back({type, random.InCube(0, 1), 5, position, -position,
                                  random.Below(2) == 0 ? kInfinity : 3, 0.1F, 0.5F});
    }
    if (shading != Shading::kPbr && random.Below(2) == 0) {
      surround_ = random.InCube(0, 0.4);
      lighting_.environment.map = Environment::Uniform(surround_);
    }
    lighting_.tone_map = random.Below(2) == 0 ? ToneMap::kNone : ToneMap::kNeutral;
  }

  Draw ToDraw() const {
    return {Mesh(data_),
            SurfaceShader(shading_, material_, lighting_),
            stage_.view(),
            {},
            {glm::dmat4(to_world_)}};
  }

  dvec3 ColorAt(dvec2 pixel) const {
    const glm::dmat3 corners = to_world_ * Columns(data_.positions);
    const dvec3 weights = stage_.Hit(corners, pixel);
    const auto base = [&](const dvec3& at) {
      return dvec3(material_.base_color) *
             (data_.colors.empty() ? dvec3(1) : Columns(data_.colors) * at);
    };
    const dvec3 texel = ValueOf(material_.base_color_map);
    if (shading_ == Shading::kUnlit) return base(weights) * texel;

    dvec3 color = dvec3(material_.emissive) * ValueOf(material_.emissive_map);
    if (shading_ == Shading::kGouraud && !data_.normals.empty()) {
      for (int i = 0; i < 3; ++i) {
        const dvec3 corner = glm::dmat3(1)[i];
        color += Lit(corners[i], Normal(corners, corner), base(corner)) * texel * weights[i];
      }
    } else {
      color += Lit(corners * weights, Normal(corners, weights), base(weights) * texel);
    }
    return lighting_.tone_map == ToneMap::kNeutral ? Neutral(color) : color;
  }

 private:
  void ChooseGeometry(Random& random) {
    data_.positions = Stage::Corners();
    const bool normals = random.Below(4) > 0;
    const bool colors = random.Below(2) == 0;
    const bool tangents = normals && random.Below(2) == 0;
    const double handedness = random.Below(2) == 0 ? 1 : -1;
    for (int i = 0; i < 3; ++i) {
      data_.uv0.emplace_back(random.InCube(-1, 1));
      if (normals)
        data_.normals.emplace_back(glm::normalize(random.InCube(-1, 1) + dvec3(0, 0, 2)));
      if (colors) data_.colors.emplace_back(random.InCube(0, 1), 1);
      if (tangents) data_.tangents.emplace_back(0.6, 0.8, 0, handedness);
    }
    for (int i = 0; i < 3; ++i) to_world_[i] += random.InCube(-0.15, 0.15);
    if (random.Below(2) == 0) to_world_[0] *= -1.5;
  }

  void ChooseMaterial(Random& random) {
    material_.base_color = {random.InCube(0, 1), 1};
    material_.metallic = static_cast<float>(random.Between(0, 1));
    material_.roughness = static_cast<float>(random.Between(0.15, 1));
    material_.emissive = random.InCube(0, 0.05);
    material_.normal_scale = static_cast<float>(random.Between(0.5, 1.5));
    const auto sometimes = [&random](Rgba8 texel, Encoding encoding) {
      return TextureMap{random.Below(2) == 0 ? Texture(Image(1, 1, texel), encoding) : Texture()};
    };
    material_.base_color_map = sometimes({250, 180, 220, 255}, Encoding::kSrgb);
    material_.metallic_roughness_map = sometimes({9, 210, 150, 255}, Encoding::kLinear);
    if (shading_ != Shading::kBlinnPhong && shading_ != Shading::kPbr) return;
    material_.normal_map = sometimes({170, 70, 230, 255}, Encoding::kLinear);
    material_.emissive_map = sometimes({255, 100, 180, 255}, Encoding::kSrgb);
  }

  // Of the side that is seen.
  dvec3 Normal(const glm::dmat3& corners, const dvec3& weights) const {
    glm::dmat3 normals(dvec3(0, 0, 1), dvec3(0, 0, 1), dvec3(0, 0, 1));
    if (!data_.normals.empty() && shading_ != Shading::kFlat) normals = Columns(data_.normals);
    normals = glm::transpose(glm::inverse(to_world_)) * normals;
    for (int i = 0; i < 3; ++i) normals[i] = glm::normalize(normals[i]);
    const dvec3 n = glm::normalize(normals * weights);
    if (!material_.normal_map) return n * side_;

    dvec3 right;
    dvec3 up;
    if (data_.tangents.empty()) {
      const auto& uv = data_.uv0;
      const glm::dmat2x3 along_uv = glm::dmat2x3(corners[1] - corners[0], corners[2] - corners[0]) *
                                    glm::inverse(glm::dmat2(uv[1] - uv[0], uv[2] - uv[0]));
      right = glm::normalize(along_uv[0] - n * glm::dot(n, along_uv[0]));
      up = glm::cross(n, right) * glm::sign(glm::dot(glm::cross(n, right), -along_uv[1]));
    } else {
      right = glm::normalize(to_world_ * dvec3(data_.tangents[0]));
      up = glm::cross(n, right) * (data_.tangents[0].w * glm::sign(glm::determinant(to_world_)));
    }
    const dvec3 bump = (ValueOf(material_.normal_map) * 2.0 - 1.0) *
                       dvec3(material_.normal_scale, material_.normal_scale, 1);
    return glm::normalize(glm::dmat3(right, up, n) * bump) * side_;
  }

  dvec3 Lit(const dvec3& position, const dvec3& n, const dvec3& base) const {
    dvec3 color = base * surround_;
    const auto brdf = shading_ == Shading::kPbr ? GltfBrdf : BlinnPhongBrdf;
    for (const Light& light : lighting_.lights) {
      const dvec3 l =
          glm::normalize(light.type == Light::Type::kDirectional ? -dvec3(light.direction)
                                                                 : light.position - position);
      color += dvec3(light.color) * brdf(material_, base, n, l, stage_.ToEye(position)) *
               (light.intensity * Attenuation(light, position, l) * std::max(glm::dot(n, l), 0.0));
    }
    return color;
  }

  Shading shading_;
  double side_;  // 1 if the front is seen, or -1
  Stage stage_;
  MeshData data_;
  glm::dmat3 to_world_{1};
  Material material_;
  Lighting lighting_;
  dvec3 surround_{0};
};

}  // namespace rastrum::formulas
