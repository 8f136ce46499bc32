#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <string_view>

namespace rastrum {

// Valid UTF-8 with no control code or line break: each byte that would spoil that becomes '?'.
inline std::string OneLine(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, ' ', 0xA0, 0x800, 0x10000};
  std::string line;
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const int ones = std::countl_one(lead);
    const size_t length = std::max(ones, 1);
    bool good = ones != 1 && length <= std::min<size_t>(4, text.size());
    char32_t code = lead & (0x7F >> ones);
    for (size_t i = 1; good && i < length; ++i) {
      good = (text[i] & 0xC0) == 0x80;
      code = code << 6 | (text[i] & 0x3F);
    }
    good = good && code >= kLeastOfLength[length] && code <= 0x10FFFF && code != 0x7F &&
           code != 0x2028 && code != 0x2029 && (code < 0xD800 || code > 0xDFFF);
    line += good ? text.substr(0, length) : "?";
    text.remove_prefix(good ? length : 1);
  }
  return line;
}

}  // namespace rastrum
