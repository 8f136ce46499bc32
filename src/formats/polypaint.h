#pragma once

#include <charconv>
#include <string_view>
#include <vector>

#include "formats/scanner.h"

namespace rastrum {

// ZBrush names itself at the top of an OBJ file, and has a mask and a colour for each vertex in
// comments.
inline std::vector<glm::vec3> ReadPolypaint(const LoadContext& context, std::string_view text,
                                            size_t vertices) {
  constexpr std::string_view kMark = "#MRGB ";
  constexpr size_t kDigits = 8;
  std::vector<glm::vec3> colors;
  if (text.substr(0, 256).find("ZBrush") == std::string_view::npos) return colors;
  for (size_t at = 0; (at = text.find(kMark, at)) != std::string_view::npos;) {
    at += kMark.size();
    for (std::string_view word = Scanner(context, text.substr(at)).Word(); word.size() >= kDigits;
         word.remove_prefix(kDigits)) {
      uint32_t bits = 0;
      std::from_chars(word.data(), word.data() + kDigits, bits, 16);
      colors.push_back(glm::vec3(bits >> 16 & 255, bits >> 8 & 255, bits & 255) / 255.F);
    }
  }
  if (colors.size() != vertices) colors.clear();
  return colors;
}

}  // namespace rastrum
