// sRGB and ray casting in double precision, for the tests to compare the pipeline with.
#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <vector>

#include "rastrum/pipeline.h"
#include "rastrum/texture.h"
#include "rastrum/transform.h"

namespace rastrum::formulas {

using glm::dvec2;
using glm::dvec3;
using glm::dvec4;

inline double DecodeSrgb(double v) {
  return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}
inline double EncodeSrgb(double v) {
  return v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
}
inline dvec4 EncodeSrgb(const dvec3& c) {
  return {EncodeSrgb(c.r), EncodeSrgb(c.g), EncodeSrgb(c.b), 1};
}

inline dvec4 TexelOf(const Texture& texture, int x, int y) {
  const Rgba8 pixel = texture.image()(x, y);
  const dvec4 c = dvec4(pixel.r, pixel.g, pixel.b, pixel.a) / 255.0;
  if (texture.encoding() == Encoding::kLinear) return c;
  return {DecodeSrgb(c.r), DecodeSrgb(c.g), DecodeSrgb(c.b), c.a};
}

// A triangle that fills a square image, and the ray through each pixel.
class Stage {
 public:
  static constexpr int kSide = 70;

  Stage(const dvec3& eye, bool orthographic)
      : view_{LookAt(eye, {0, 0, 0}),
              orthographic ? Orthographic(2, 1, 0.5, 20) : Perspective(35, 1, 0.5, 20)},
        clip_to_world_(glm::inverse(view_.view_to_clip * view_.world_to_view)),
        eye_(eye),
        orthographic_(orthographic) {}

  const View& view() const { return view_; }
  static std::vector<glm::vec3> Corners() { return {{-6, -4, 0}, {6, -4, 0}, {0, 8, 0}}; }

  dvec3 ToEye(const dvec3& point) const {
    return glm::normalize(orthographic_ ? eye_ : eye_ - point);
  }

  // The barycentric weights of what is seen at a place in the image.
  dvec3 Hit(const glm::dmat3& corners, dvec2 pixel) const {
    const dvec4 p = clip_to_world_ * dvec4(2 * pixel.x / kSide - 1, 1 - 2 * pixel.y / kSide, 0, 1);
    const dvec3 origin = dvec3(p) / p.w;
    const glm::dmat3 axes(corners[1] - corners[0], corners[2] - corners[0], ToEye(origin));
    const dvec3 t = glm::inverse(axes) * (origin - corners[0]);
    return {1 - t.x - t.y, t.x, t.y};
  }

 private:
  View view_;
  glm::dmat4 clip_to_world_;
  dvec3 eye_;
  bool orthographic_;
};

template <class Vector>
glm::dmat3 Columns(const std::vector<Vector>& values) {
  return {dvec3(values[0]), dvec3(values[1]), dvec3(values[2])};
}

}  // namespace rastrum::formulas
