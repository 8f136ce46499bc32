// Float, Int and Mask: sixteen lanes on every instruction set, in one, two or four registers.
//
// Every operation here gives the same bits everywhere. That rules out fused multiply-adds and
// approximate reciprocals, and fixes what Min and Max do with NaN.
#pragma once

#include <concepts>
#include <cstdint>

#include "rastrum/shader_batch.h"
#include "rastrum/simd/target.h"

RASTRUM_SIMD_BEGIN

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::ScalableTag<int32_t>;
using UnsignedTag = hn::ScalableTag<uint32_t>;
using ShortTag = hn::ScalableTag<int16_t>;
inline constexpr int kPartLanes = HWY_LANES(float);
inline constexpr int kParts = kLanes / kPartLanes;

// NOLINTBEGIN(modernize-avoid-c-arrays,google-explicit-constructor,bugprone-macro-parentheses)
struct Float {
  hn::Vec<FloatTag> part[kParts];

  Float() = default;
  template <std::floating_point T>
  RASTRUM_INLINE Float(T value) {
    RASTRUM_EACH_PART(part[p] = hn::Set(FloatTag(), static_cast<float>(value)));
  }
  RASTRUM_INLINE Float(const Lanes<float>& lanes) {
    RASTRUM_EACH_PART(part[p] = hn::Load(FloatTag(), &lanes[p * kPartLanes]));
  }
};

struct Int {
  hn::Vec<IntTag> part[kParts];

  Int() = default;
  template <std::integral T>
  RASTRUM_INLINE Int(T value) {
    RASTRUM_EACH_PART(part[p] = hn::Set(IntTag(), static_cast<int32_t>(value)));
  }
  RASTRUM_INLINE Int(const Lanes<int32_t>& lanes) {
    RASTRUM_EACH_PART(part[p] = hn::Load(IntTag(), &lanes[p * kPartLanes]));
  }
};

struct Mask {
  hn::Mask<FloatTag> part[kParts];
};

// Defines a function whose result is `...` in each part.
#define RASTRUM_LANEWISE(Result, signature, ...)     \
  RASTRUM_INLINE Result signature {                  \
    Result result;                                   \
    RASTRUM_EACH_PART(result.part[p] = __VA_ARGS__); \
    return result;                                   \
  }
// NOLINTEND(modernize-avoid-c-arrays,google-explicit-constructor,bugprone-macro-parentheses)

// clang-format off
RASTRUM_LANEWISE(Mask, operator&(Mask a, Mask b), hn::And(a.part[p], b.part[p]))
RASTRUM_LANEWISE(Mask, operator|(Mask a, Mask b), hn::Or(a.part[p], b.part[p]))
RASTRUM_LANEWISE(Mask, operator^(Mask a, Mask b), hn::Xor(a.part[p], b.part[p]))
RASTRUM_LANEWISE(Mask, operator!(Mask a), hn::Not(a.part[p]))

RASTRUM_LANEWISE(Float, operator+(Float a, Float b), a.part[p] + b.part[p])
RASTRUM_LANEWISE(Float, operator-(Float a, Float b), a.part[p] - b.part[p])
RASTRUM_LANEWISE(Float, operator*(Float a, Float b), a.part[p] * b.part[p])
RASTRUM_LANEWISE(Float, operator/(Float a, Float b), a.part[p] / b.part[p])
RASTRUM_LANEWISE(Float, operator-(Float a), hn::Neg(a.part[p]))
RASTRUM_LANEWISE(Mask, operator==(Float a, Float b), a.part[p] == b.part[p])
RASTRUM_LANEWISE(Mask, operator<(Float a, Float b), a.part[p] < b.part[p])
RASTRUM_LANEWISE(Mask, operator>(Float a, Float b), a.part[p] > b.part[p])
RASTRUM_LANEWISE(Mask, operator<=(Float a, Float b), a.part[p] <= b.part[p])
RASTRUM_LANEWISE(Mask, operator>=(Float a, Float b), a.part[p] >= b.part[p])
RASTRUM_LANEWISE(Float, Select(Mask m, Float yes, Float no), hn::IfThenElse(m.part[p], yes.part[p], no.part[p]))
RASTRUM_LANEWISE(Float, Abs(Float a), hn::Abs(a.part[p]))
RASTRUM_LANEWISE(Float, Sqrt(Float a), hn::Sqrt(a.part[p]))
RASTRUM_LANEWISE(Float, Floor(Float a), hn::Floor(a.part[p]))

// Both give b if either is NaN, which is what the x86 instructions do.
#if HWY_ARCH_X86
RASTRUM_LANEWISE(Float, Min(Float a, Float b), hn::Min(a.part[p], b.part[p]))
RASTRUM_LANEWISE(Float, Max(Float a, Float b), hn::Max(a.part[p], b.part[p]))
#else
RASTRUM_INLINE Float Min(Float a, Float b) { return Select(a < b, a, b); }
RASTRUM_INLINE Float Max(Float a, Float b) { return Select(a > b, a, b); }
#endif

// Integer arithmetic wraps around.
RASTRUM_LANEWISE(Int, operator+(Int a, Int b), a.part[p] + b.part[p])
RASTRUM_LANEWISE(Int, operator-(Int a, Int b), a.part[p] - b.part[p])
RASTRUM_LANEWISE(Int, operator*(Int a, Int b), a.part[p] * b.part[p])
RASTRUM_LANEWISE(Int, operator-(Int a), hn::Neg(a.part[p]))
RASTRUM_LANEWISE(Int, operator&(Int a, Int b), hn::And(a.part[p], b.part[p]))
RASTRUM_LANEWISE(Int, operator|(Int a, Int b), hn::Or(a.part[p], b.part[p]))
RASTRUM_LANEWISE(Int, operator^(Int a, Int b), hn::Xor(a.part[p], b.part[p]))
RASTRUM_LANEWISE(Int, operator<<(Int a, int bits), hn::ShiftLeftSame(a.part[p], bits))
RASTRUM_LANEWISE(Int, operator>>(Int a, int bits), hn::ShiftRightSame(a.part[p], bits))
RASTRUM_LANEWISE(Mask, operator==(Int a, Int b), hn::RebindMask(FloatTag(), a.part[p] == b.part[p]))
RASTRUM_LANEWISE(Mask, operator<(Int a, Int b), hn::RebindMask(FloatTag(), a.part[p] < b.part[p]))
RASTRUM_INLINE Mask operator>(Int a, Int b) { return b < a; }
#if defined(RASTRUM_COMPILE_AVX512)
RASTRUM_LANEWISE(Mask, operator<=(Int a, Int b), hn::Mask<FloatTag>{_mm512_cmple_epi32_mask(a.part[p].raw, b.part[p].raw)})
#else
RASTRUM_INLINE Mask operator<=(Int a, Int b) { return !(b < a); }
#endif
RASTRUM_INLINE Mask operator>=(Int a, Int b) { return b <= a; }
RASTRUM_LANEWISE(Int, Select(Mask m, Int yes, Int no), hn::IfThenElse(hn::RebindMask(IntTag(), m.part[p]), yes.part[p], no.part[p]))
RASTRUM_LANEWISE(Int, Abs(Int a), hn::Abs(a.part[p]))
RASTRUM_LANEWISE(Int, Min(Int a, Int b), hn::Min(a.part[p], b.part[p]))
RASTRUM_LANEWISE(Int, Max(Int a, Int b), hn::Max(a.part[p], b.part[p]))

RASTRUM_LANEWISE(Float, ToFloat(Int a), hn::ConvertTo(FloatTag(), a.part[p]))
// To the nearest, ties to even. What does not fit differs between machines, so clamp first.
// Highway's version spends four more instructions on that.
#if defined(RASTRUM_COMPILE_AVX512)
RASTRUM_LANEWISE(Int, RoundToInt(Float a), hn::Vec<IntTag>{_mm512_cvtps_epi32(a.part[p].raw)})
#elif defined(RASTRUM_COMPILE_AVX2)
RASTRUM_LANEWISE(Int, RoundToInt(Float a), hn::Vec<IntTag>{_mm256_cvtps_epi32(a.part[p].raw)})
#else
RASTRUM_LANEWISE(Int, RoundToInt(Float a), hn::NearestInt(a.part[p]))
#endif
RASTRUM_LANEWISE(Int, BitsOf(Float a), hn::BitCast(IntTag(), a.part[p]))
RASTRUM_LANEWISE(Float, FloatFromBits(Int a), hn::BitCast(FloatTag(), a.part[p]))

// Treats each lane as two 16-bit numbers, and gives a + (b - a) * t / 32768 for each.
RASTRUM_LANEWISE(Int, MixPairs(Int a, Int b, Int t),
    hn::BitCast(IntTag(), hn::BitCast(ShortTag(), a.part[p]) + hn::MulFixedPoint15(
        hn::BitCast(ShortTag(), b.part[p]) - hn::BitCast(ShortTag(), a.part[p]),
        hn::BitCast(ShortTag(), t.part[p]))))

// 0, 1, 2... 15.
RASTRUM_LANEWISE(Int, LaneIndex(), hn::Iota(IntTag(), p * kPartLanes))
// clang-format on

RASTRUM_INLINE Float& operator+=(Float& a, Float b) { return a = a + b; }
RASTRUM_INLINE Float& operator-=(Float& a, Float b) { return a = a - b; }
RASTRUM_INLINE Float& operator*=(Float& a, Float b) { return a = a * b; }
RASTRUM_INLINE Mask& operator&=(Mask& a, Mask b) { return a = a & b; }
RASTRUM_INLINE Mask& operator|=(Mask& a, Mask b) { return a = a | b; }

// A mask as one bit a lane, lane 0 lowest.
using LaneBits = uint32_t;
inline constexpr LaneBits kAllLanes = 0xFFFF;

RASTRUM_INLINE LaneBits ToBits(Mask mask) {
  LaneBits bits = 0;
  RASTRUM_EACH_PART(uint64_t stored = 0; hn::StoreMaskBits(FloatTag(), mask.part[p],
                                                           reinterpret_cast<uint8_t*>(&stored));
                    bits |= static_cast<LaneBits>(stored) << (p * kPartLanes));
  return bits;
}

RASTRUM_INLINE Mask MaskFromBits(LaneBits bits) {
  Mask mask;
  RASTRUM_EACH_PART(const uint64_t stored = bits >> (p * kPartLanes);
                    mask.part[p] =
                        hn::LoadMaskBits(FloatTag(), reinterpret_cast<const uint8_t*>(&stored)));
  return mask;
}

RASTRUM_INLINE bool Any(Mask mask) {
  auto any = mask.part[0];
  RASTRUM_EACH_PART(if (p > 0) any = hn::Or(any, mask.part[p]));
  return !hn::AllFalse(FloatTag(), any);
}

RASTRUM_INLINE bool All(Mask mask) {
  auto all = mask.part[0];
  RASTRUM_EACH_PART(if (p > 0) all = hn::And(all, mask.part[p]));
  return hn::AllTrue(FloatTag(), all);
}

RASTRUM_INLINE float MaxOfLanes(Float a) {
  auto most = a.part[0];
  RASTRUM_EACH_PART(if (p > 0) most = hn::Max(most, a.part[p]));
  return hn::GetLane(hn::MaxOfLanes(FloatTag(), most));
}

RASTRUM_INLINE void Store(Float value, Lanes<float>& lanes) {
  RASTRUM_EACH_PART(hn::Store(value.part[p], FloatTag(), &lanes[p * kPartLanes]));
}

RASTRUM_INLINE void Store(Int value, Lanes<int32_t>& lanes) {
  RASTRUM_EACH_PART(hn::Store(value.part[p], IntTag(), &lanes[p * kPartLanes]));
}

RASTRUM_SIMD_END
