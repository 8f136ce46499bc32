// Data URIs (RFC 2397) and percent-encoding (RFC 3986).
#include "formats/gltf/uri.h"

#include <array>
#include <charconv>
#include <cstdint>
#include <span>

#include "formats/ascii.h"

namespace rastrum::gltf {
namespace {

constexpr uint8_t kIgnored = 64;
constexpr uint8_t kInvalid = 128;

constexpr std::array<uint8_t, 256> kBase64Digits = [] {
  constexpr std::string_view kAlphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<uint8_t, 256> digits{};
  digits.fill(kInvalid);
  for (uint8_t i = 0; i < 64; ++i) digits[static_cast<uint8_t>(kAlphabet[i])] = i;
  digits['-'] = digits['+'];
  digits['_'] = digits['/'];
  for (const char c : std::string_view("= \t\r\n")) digits[static_cast<uint8_t>(c)] = kIgnored;
  return digits;
}();

std::optional<BulkVector<std::byte>> DecodeBase64(std::string_view text) {
  BulkVector<std::byte> bytes(text.size() / 4 * 3 + 3);
  std::byte* out = bytes.data();
  const auto digit = [text](size_t i) -> uint32_t {
    return kBase64Digits[static_cast<uint8_t>(text[i])];
  };

  // Whole groups of four digits, up to the first padding or line break.
  size_t i = 0;
  for (; i + 4 <= text.size(); i += 4) {
    if ((digit(i) | digit(i + 1) | digit(i + 2) | digit(i + 3)) >= kIgnored) break;
    const uint32_t group = digit(i) << 18 | digit(i + 1) << 12 | digit(i + 2) << 6 | digit(i + 3);
    for (const int shift : {16, 8, 0}) *out++ = static_cast<std::byte>(group >> shift);
  }

  // The rest, a digit at a time.
  uint32_t bits = 0;
  for (int bit_count = 0; i < text.size(); ++i) {
    if (digit(i) == kInvalid) return std::nullopt;
    if (digit(i) == kIgnored) continue;
    bits = bits << 6 | digit(i);
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    *out++ = static_cast<std::byte>(bits >> bit_count);
  }
  bytes.resize(static_cast<size_t>(out - bytes.data()));
  return bytes;
}

}  // namespace

bool IsDataUri(std::string_view uri) { return Matches(uri.substr(0, 5), "data:"); }

std::optional<BulkVector<std::byte>> DecodeDataUri(std::string_view uri) {
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  std::string_view data = uri.substr(comma + 1);
  std::string unescaped;
  if (data.find('%') != std::string_view::npos) {
    unescaped = PercentDecode(data);
    data = unescaped;
  }
  if (ToLower(uri.substr(0, comma)).ends_with(";base64")) return DecodeBase64(data);
  const std::span<const std::byte> bytes = std::as_bytes(std::span(data));
  return BulkVector<std::byte>(bytes.begin(), bytes.end());
}

std::string PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return decoded;
}

}  // namespace rastrum::gltf
