// What the binary formats share.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <string_view>

namespace rastrum {

// The value whose bytes are at `place`, which need not be aligned.
template <class T, std::endian kOrder = std::endian::little>
T LoadValue(const char* place) {
  std::array<char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), place, sizeof(T));
  if constexpr (kOrder != std::endian::native) std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<T>(bytes);
}

// Whether bytes after the last declared record are filler or a signature, and not more records.
inline bool IsPadding(std::string_view bytes) {
  const auto is_text = [](char c) {
    return (c >= ' ' && c <= '~') || c == 0 || c == '\t' || c == '\n' || c == '\r' || c == '\x1a';
  };
  return bytes.size() < 4 || std::all_of(bytes.begin(), bytes.end(), is_text) ||
         std::adjacent_find(bytes.begin(), bytes.end(), std::not_equal_to()) == bytes.end();
}

}  // namespace rastrum
