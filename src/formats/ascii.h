// Letter case and quoting that do not depend on the process locale.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace rastrum {

constexpr char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

inline std::string ToLower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ToLower(c);
  return lower;
}

// Whether `text` is `lower_case` in any letter case.
constexpr bool Matches(std::string_view text, std::string_view lower_case) {
  return std::equal(text.begin(), text.end(), lower_case.begin(), lower_case.end(),
                    [](char a, char b) { return ToLower(a) == b; });
}

// Without spaces and control codes at either end.
constexpr std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

// Text from a file, made fit for a one-line message: quoted, short and free of control codes.
inline std::string Quoted(std::string_view text, size_t longest = 200) {
  std::string quoted = "'";
  for (const char c : text.substr(0, longest)) {
    quoted += static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? '?' : c;
  }
  return quoted + (text.size() > longest ? "...'" : "'");
}

}  // namespace rastrum
