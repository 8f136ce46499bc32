// GLSL's vector types and functions, sixteen lanes wide. Plain floats and GLM's vectors convert to
// them by filling every lane.
#pragma once

#include <glm/mat3x2.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "rastrum/simd/wide.h"

RASTRUM_SIMD_BEGIN

// NaN gives `low`.
RASTRUM_INLINE Float Clamp(Float x, Float low, Float high) { return Min(Max(x, low), high); }
RASTRUM_INLINE Int Clamp(Int x, Int low, Int high) { return Min(Max(x, low), high); }
// Floats that are not negative compare as their bits do, and more units can compare integers.
RASTRUM_INLINE Float Saturate(Float x) {
  return FloatFromBits(Min(BitsOf(Max(x, 0.F)), BitsOf(1.F)));
}
RASTRUM_INLINE Float Fract(Float x) { return x - Floor(x); }
RASTRUM_INLINE Float Mix(Float a, Float b, Float t) { return a + (b - a) * t; }
RASTRUM_INLINE Float Square(Float x) { return x * x; }

// c0 + c1 * x + c2 * x^2...
template <class... Rest>
RASTRUM_INLINE Float Polynomial(Float x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return c0;
  } else {
    return c0 + x * Polynomial(x, rest...);
  }
}

// For x > 0. The relative error is under 1e-5.
RASTRUM_INLINE Float Log2(Float x) {
  constexpr int32_t kSqrtHalfBits = 0x3F3504F3;
  const Int exponent = (BitsOf(x) - kSqrtHalfBits) >> 23;
  const Float t = FloatFromBits(BitsOf(x) - (exponent << 23)) - 1.F;
  return ToFloat(exponent) + t * Polynomial(t, 1.44270303F, -0.721223524F, 0.479671125F,
                                            -0.365855042F, 0.319827814F, -0.211535646F);
}

// x is kept from -125 to 127. The relative error is under 4e-6.
RASTRUM_INLINE Float Exp2(Float x) {
  // Adding this rounds to a whole number, and leaves that number in the low bits.
  constexpr float kRounder = 0x1.8p23F;
  x = Clamp(x, -125.F, 127.F);
  const Float rounded = x + kRounder;
  const Float power = Polynomial(x - (rounded - kRounder), 1.F, 0.693124193F, 0.240240986F,
                                 0.0559064249F, 0.00958285287F);
  return FloatFromBits(BitsOf(power) + (BitsOf(rounded) << 23));
}

// A base that is not positive gives 0.
RASTRUM_INLINE Float Pow(Float base, Float exponent) {
  return Select(base > 0.F, Exp2(exponent * Log2(base)), 0.F);
}

// NOLINTBEGIN(google-explicit-constructor)
struct Vec2 {
  Float x, y;

  Vec2() = default;
  RASTRUM_INLINE Vec2(Float first, Float second) : x(first), y(second) {}
  RASTRUM_INLINE Vec2(const glm::vec2& v) : x(v.x), y(v.y) {}
};

struct Vec3 {
  Float x, y, z;

  Vec3() = default;
  RASTRUM_INLINE explicit Vec3(Float all) : x(all), y(all), z(all) {}
  RASTRUM_INLINE Vec3(Float first, Float second, Float third) : x(first), y(second), z(third) {}
  RASTRUM_INLINE Vec3(const glm::vec3& v) : x(v.x), y(v.y), z(v.z) {}
};

struct Vec4 {
  Float x, y, z, w;

  Vec4() = default;
  RASTRUM_INLINE Vec4(Float first, Float second, Float third, Float fourth)
      : x(first), y(second), z(third), w(fourth) {}
  RASTRUM_INLINE Vec4(const Vec3& v, Float fourth) : x(v.x), y(v.y), z(v.z), w(fourth) {}
  RASTRUM_INLINE Vec4(const glm::vec4& v) : x(v.x), y(v.y), z(v.z), w(v.w) {}
  RASTRUM_INLINE Vec3 xyz() const { return {x, y, z}; }
};
// NOLINTEND(google-explicit-constructor)

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define RASTRUM_COMPONENTWISE(op)                                                                  \
  RASTRUM_INLINE Vec2 operator op(const Vec2& a, const Vec2& b) { return {a.x op b.x, a.y op b.y}; } \
  RASTRUM_INLINE Vec2 operator op(const Vec2& a, Float b) { return {a.x op b, a.y op b}; }         \
  RASTRUM_INLINE Vec3 operator op(const Vec3& a, const Vec3& b) {                                  \
    return {a.x op b.x, a.y op b.y, a.z op b.z};                                                   \
  }                                                                                                \
  RASTRUM_INLINE Vec3 operator op(const Vec3& a, Float b) { return a op Vec3(b); }                 \
  RASTRUM_INLINE Vec4 operator op(const Vec4& a, const Vec4& b) {                                  \
    return {a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w};                                       \
  }                                                                                                \
  RASTRUM_INLINE Vec4 operator op(const Vec4& a, Float b) { return a op Vec4(b, b, b, b); }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
RASTRUM_COMPONENTWISE(+)
RASTRUM_COMPONENTWISE(-)
RASTRUM_COMPONENTWISE(*)
RASTRUM_COMPONENTWISE(/)
#undef RASTRUM_COMPONENTWISE

RASTRUM_INLINE Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
RASTRUM_INLINE Vec3& operator+=(Vec3& a, const Vec3& b) { return a = a + b; }

RASTRUM_INLINE Vec3 Select(Mask mask, const Vec3& yes, const Vec3& no) {
  return {Select(mask, yes.x, no.x), Select(mask, yes.y, no.y), Select(mask, yes.z, no.z)};
}
RASTRUM_INLINE Vec4 Select(Mask mask, const Vec4& yes, const Vec4& no) {
  return {Select(mask, yes.xyz(), no.xyz()), Select(mask, yes.w, no.w)};
}
RASTRUM_INLINE Vec3 Mix(const Vec3& a, const Vec3& b, Float t) { return a + (b - a) * t; }
RASTRUM_INLINE Vec3 Saturate(const Vec3& a) {
  return {Saturate(a.x), Saturate(a.y), Saturate(a.z)};
}
RASTRUM_INLINE Vec4 Saturate(const Vec4& a) { return {Saturate(a.xyz()), Saturate(a.w)}; }

RASTRUM_INLINE Float Dot(const Vec2& a, const Vec2& b) { return a.x * b.x + a.y * b.y; }
RASTRUM_INLINE Float Dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
RASTRUM_INLINE Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
RASTRUM_INLINE Float Length(const Vec3& a) { return Sqrt(Dot(a, a)); }
// Zero stays zero.
RASTRUM_INLINE Vec3 Normalize(const Vec3& a) { return a * (1.F / Sqrt(Max(Dot(a, a), 1e-37F))); }

RASTRUM_INLINE Vec3 operator*(const glm::mat3& m, const Vec3& v) {
  return Vec3(m[0]) * v.x + Vec3(m[1]) * v.y + Vec3(m[2]) * v.z;
}
RASTRUM_INLINE Vec4 operator*(const glm::mat4& m, const Vec4& v) {
  return Vec4(m[0]) * v.x + Vec4(m[1]) * v.y + Vec4(m[2]) * v.z + Vec4(m[3]) * v.w;
}

// m * (point, 1).
RASTRUM_INLINE Vec2 TransformPoint(const glm::mat3x2& m, const Vec2& point) {
  return Vec2(m[0]) * point.x + Vec2(m[1]) * point.y + Vec2(m[2]);
}
RASTRUM_INLINE Vec3 TransformPoint(const glm::mat3& m, const Vec2& point) {
  return Vec3(m[0]) * point.x + Vec3(m[1]) * point.y + Vec3(m[2]);
}
RASTRUM_INLINE Vec4 TransformPoint(const glm::mat4& m, const Vec3& point) {
  return Vec4(m[0]) * point.x + Vec4(m[1]) * point.y + Vec4(m[2]) * point.z + Vec4(m[3]);
}

// Consecutive rows of lanes as one vector.
RASTRUM_INLINE Vec2 LoadVec2(const Lanes<float>* rows) { return {rows[0], rows[1]}; }
RASTRUM_INLINE Vec3 LoadVec3(const Lanes<float>* rows) { return {rows[0], rows[1], rows[2]}; }
RASTRUM_INLINE Vec4 LoadVec4(const Lanes<float>* rows) { return {LoadVec3(rows), rows[3]}; }
RASTRUM_INLINE void Store(Float value, Lanes<float>* rows) { Store(value, rows[0]); }
RASTRUM_INLINE void Store(const Vec2& value, Lanes<float>* rows) {
  Store(value.x, rows[0]);
  Store(value.y, rows[1]);
}
RASTRUM_INLINE void Store(const Vec3& value, Lanes<float>* rows) {
  Store(Vec2(value.x, value.y), rows);
  Store(value.z, rows[2]);
}
RASTRUM_INLINE void Store(const Vec4& value, Lanes<float>* rows) {
  Store(value.xyz(), rows);
  Store(value.w, rows[3]);
}

RASTRUM_SIMD_END
