// Moving values between lanes and memory. None of this uses the gather instructions: plain loads
// and a transpose are several times as fast.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "rastrum/simd/math.h"

RASTRUM_SIMD_BEGIN

namespace detail {

// Register `row` of four: its k-th 128-bit block comes from lane first_lane + 4 * k + row.
template <class Tag, class AddressOf>
RASTRUM_INLINE hn::Vec<Tag> LoadBlocks(Tag tag, int lane, const AddressOf& address_of) {
  constexpr int kCount = hn::MaxLanes(Tag());
  if constexpr (kCount == 4) {
    return hn::LoadU(tag, reinterpret_cast<const float*>(address_of(lane)));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, LoadBlocks(half, lane + kCount / 2, address_of),
                       LoadBlocks(half, lane, address_of));
  }
}

template <int kPart, class AddressOf>
RASTRUM_INLINE void LoadQuadsPart(const AddressOf& address_of, Vec4& quads) {
  const FloatTag tag;
  const hn::Repartition<uint64_t, FloatTag> pairs;
  const auto row0 = LoadBlocks(tag, kPart * kPartLanes, address_of);
  const auto row1 = LoadBlocks(tag, kPart * kPartLanes + 1, address_of);
  const auto row2 = LoadBlocks(tag, kPart * kPartLanes + 2, address_of);
  const auto row3 = LoadBlocks(tag, kPart * kPartLanes + 3, address_of);
  const auto xy01 = hn::BitCast(pairs, hn::InterleaveLower(tag, row0, row1));
  const auto xy23 = hn::BitCast(pairs, hn::InterleaveLower(tag, row2, row3));
  const auto zw01 = hn::BitCast(pairs, hn::InterleaveUpper(tag, row0, row1));
  const auto zw23 = hn::BitCast(pairs, hn::InterleaveUpper(tag, row2, row3));
  quads.x.part[kPart] = hn::BitCast(tag, hn::InterleaveLower(pairs, xy01, xy23));
  quads.y.part[kPart] = hn::BitCast(tag, hn::InterleaveUpper(pairs, xy01, xy23));
  quads.z.part[kPart] = hn::BitCast(tag, hn::InterleaveLower(pairs, zw01, zw23));
  quads.w.part[kPart] = hn::BitCast(tag, hn::InterleaveUpper(pairs, zw01, zw23));
}

#if defined(RASTRUM_COMPILE_AVX512)
using hn::Compress;
#else
// For each mask, the lanes that it chooses. Highway 1.0 copies its table to the stack in each call.
inline constexpr auto kChosenLanes = [] {
  std::array<std::array<uint8_t, kPartLanes>, 1 << kPartLanes> table{};
  for (size_t bits = 0; bits < table.size(); ++bits) {
    size_t count = 0;
    for (uint8_t lane = 0; lane < kPartLanes; ++lane) {
      if ((bits >> lane & 1) != 0) table[bits][count++] = lane;
    }
  }
  return table;
}();

RASTRUM_INLINE hn::Vec<IntTag> Compress(hn::Vec<IntTag> value, hn::Mask<IntTag> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(IntTag(), mask, reinterpret_cast<uint8_t*>(&bits));
  const auto lanes = hn::LoadU(hn::Rebind<uint8_t, IntTag>(), kChosenLanes[bits].data());
  return hn::TableLookupLanes(value, hn::IndicesFromVec(IntTag(), hn::PromoteTo(IntTag(), lanes)));
}
#endif

}  // namespace detail

RASTRUM_LANEWISE(Int, LoadInt(const int32_t* source), hn::LoadU(IntTag(), source + p * kPartLanes))

RASTRUM_INLINE void StoreInt(Int value, int32_t* destination) {
  RASTRUM_EACH_PART(hn::StoreU(value.part[p], IntTag(), destination + p * kPartLanes));
}

// Call this on addresses before LoadQuads. Reading them back from memory is faster than what the
// compiler would do, which is to take a register apart.
template <class T>
RASTRUM_INLINE void KeepInMemory(T& value) {
  asm("" : "+m"(value));
}

// Each lane loads the 16 bytes at address_of(lane).
template <class AddressOf>
RASTRUM_INLINE Vec4 LoadQuads(const AddressOf& address_of) {
  Vec4 quads;
  RASTRUM_EACH_PART(detail::LoadQuadsPart<p>(address_of, quads));
  return quads;
}

// Four times 16 bytes, `stride` values apart.
RASTRUM_LANEWISE(Int, LoadSpaced(const int32_t* first, int stride),
                 hn::BitCast(IntTag(), detail::LoadBlocks(FloatTag(), p* kPartLanes, [&](int lane) {
                               return first + lane / 4 * stride;
                             })))

// Writes 16 bytes for each lane, one lane after another.
RASTRUM_INLINE void StoreQuads(const Vec4& quads, void* destination) {
  RASTRUM_EACH_PART(hn::StoreInterleaved4(quads.x.part[p], quads.y.part[p], quads.z.part[p],
                                          quads.w.part[p], FloatTag(),
                                          static_cast<float*>(destination) + p * kPartLanes * 4));
}

// Likewise 12 bytes.
RASTRUM_INLINE void StoreTriples(const Vec3& triples, void* destination) {
  RASTRUM_EACH_PART(hn::StoreInterleaved3(triples.x.part[p], triples.y.part[p], triples.z.part[p],
                                          FloatTag(),
                                          static_cast<float*>(destination) + p * kPartLanes * 3));
}

// Likewise 8 bytes.
RASTRUM_INLINE void StorePairs(Int first, Int second, void* destination) {
  RASTRUM_EACH_PART(hn::StoreInterleaved2(first.part[p], second.part[p], IntTag(),
                                          static_cast<int32_t*>(destination) + p * kPartLanes * 2));
}

// Writes the chosen lanes one after another and returns how many. Needs room for all sixteen.
RASTRUM_INLINE int StoreChosen(Int value, Mask chosen, int32_t* destination) {
  int count = 0;
  RASTRUM_EACH_PART(const auto mask = hn::RebindMask(IntTag(), chosen.part[p]); hn::StoreU(
                        detail::Compress(value.part[p], mask), IntTag(), destination + count);
                    count += static_cast<int>(hn::CountTrue(IntTag(), mask)));
  return count;
}

// A 15-bit weight as MixPairs() takes it.
RASTRUM_INLINE Int InBothHalves(Int fraction) { return fraction | fraction << 16; }

// table[index], for a table of sixteen.
RASTRUM_INLINE Int LookUp(const int32_t* table, Int index) {
  Int result;
  for (int piece = 0; piece < kParts; ++piece) {
    const auto entries = hn::LoadU(IntTag(), table + piece * kPartLanes);
    const Int within = index & (kPartLanes - 1);
    Int found;
    RASTRUM_EACH_PART(found.part[p] = hn::TableLookupLanes(
                          entries, hn::IndicesFromVec(IntTag(), within.part[p])));
    result = piece == 0 ? found : Select(index < piece * kPartLanes, result, found);
  }
  return result;
}

// Four floats in one register, for work that is done for one primitive at a time.
using Quad = hn::Vec<hn::FixedTag<float, 4>>;

RASTRUM_INLINE Quad QuadOf(float value) { return hn::Set(hn::FixedTag<float, 4>(), value); }
RASTRUM_INLINE Quad LoadQuad(const void* source) {
  return hn::LoadU(hn::FixedTag<float, 4>(), static_cast<const float*>(source));
}
RASTRUM_INLINE void StoreQuad(Quad value, float* destination) {
  hn::StoreU(value, hn::FixedTag<float, 4>(), destination);
}

RASTRUM_INLINE void Prefetch(const void* memory) {
  __builtin_prefetch(memory);
  // Without this, g++ finds that a function which only prefetches does nothing, and drops its
  // calls.
  asm volatile("");
}

RASTRUM_INLINE void Prefetch(const void* memory, size_t bytes) {
  for (size_t offset = 0; offset < bytes; offset += 64) {
    Prefetch(static_cast<const char*>(memory) + offset);
  }
}

// Removes the lowest lane from `bits` and returns it.
RASTRUM_INLINE int TakeLane(LaneBits& bits) {
  const int lane = std::countr_zero(bits);
  bits &= bits - 1;
  return lane;
}

RASTRUM_SIMD_END
