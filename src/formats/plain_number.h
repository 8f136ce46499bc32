// The numbers that nearly all text files are made of, read eight digits at a time.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "formats/binary.h"

namespace rastrum {

// How many bytes the functions here may look at.
inline constexpr ptrdiff_t kPlainNumberRoom = 32;

inline constexpr std::array<uint32_t, 9> kDigitShifts = {
    1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};

// Appends the digits at `next`, up to eight, to `value`. Returns how many there are. When that is
// kUsualCount, the processor can go on to the next number before it has counted them.
template <int kUsualCount = 0>
[[gnu::always_inline]] inline int AppendDigits(const char*& next, uint64_t& value) {
  const uint64_t bytes = LoadValue<uint64_t>(next) ^ 0x3030303030303030;
  const uint64_t others = ((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080;
  const auto append = [&](int count) {
    if (count == 0) return 0;
    // Join neighbours into numbers of two, four and eight digits.
    uint64_t digits = bytes << (64 - 8 * count);
    digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    value = value * kDigitShifts[count] + (digits * (uint64_t{10000} << 32 | 1) >> 32);
    next += count;
    return count;
  };
  if (kUsualCount > 0 && others << (56 - 8 * kUsualCount) == uint64_t{1} << 63) {
    return append(kUsualCount);
  }
  return append(std::countr_zero(others) / 8);
}

// Reads a number such as -12.5 or 1.25e+01, perhaps after one space, and returns its end, where
// there is white space. Returns null for anything else, or unless both the digits and the power of
// ten are exact as doubles, which makes the result correctly rounded (Clinger, 1990).
[[gnu::always_inline]] inline const char* ReadPlainNumber(const char* next, double& number) {
  static constexpr auto kPowers = [] {
    std::array<double, 23> powers{1};
    for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
  }();
  const auto digit = [](char c) { return static_cast<unsigned char>(c - '0'); };

  if (*next == ' ') ++next;
  const bool negative = *next == '-';
  next += negative ? 1 : 0;
  uint64_t value = digit(*next++);
  if (value > 9) return nullptr;
  const int whole = *next == '.' ? 1 : 1 + AppendDigits(next, value);
  int places = 0;
  if (*next == '.') {
    places = AppendDigits<6>(++next, value);  // as printf writes
    if (places == 8) places += AppendDigits(next, value);
  }
  if (whole + places > 15) return nullptr;

  auto magnitude = static_cast<double>(static_cast<int64_t>(value));
  if (static_cast<unsigned char>(*next) > ' ') {
    const char sign = next[1];
    if ((*next | 32) != 'e' || (sign != '+' && sign != '-')) return nullptr;
    if (digit(next[2]) > 9 || digit(next[3]) > 9) return nullptr;
    int exponent = 10 * digit(next[2]) + digit(next[3]);
    next += 4;
    if (digit(*next) <= 9) exponent = 10 * exponent + digit(*next++);
    places += sign == '-' ? exponent : -exponent;
    if (static_cast<unsigned char>(*next) > ' ' || places > 22 || places < -22) return nullptr;
  }
  magnitude = places < 0 ? magnitude * kPowers[-places] : magnitude / kPowers[places];
  number = std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) | uint64_t{negative} << 63);
  return next;
}

}  // namespace rastrum
