#include "values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "rastrum/error.h"
#include "rastrum/image.h"

namespace rastrum::cli {
namespace {

// The basic colours of CSS, and a few more of its names.
constexpr auto kColorNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"transparent", "0000"}, {"black", "000"},        {"white", "fff"},
    {"gray", "808080"},      {"grey", "808080"},      {"silver", "c0c0c0"},
    {"lightgray", "d3d3d3"}, {"lightgrey", "d3d3d3"}, {"darkgray", "a9a9a9"},
    {"darkgrey", "a9a9a9"},  {"red", "f00"},          {"green", "008000"},
    {"blue", "00f"},         {"yellow", "ff0"},       {"cyan", "0ff"},
    {"aqua", "0ff"},         {"magenta", "f0f"},      {"fuchsia", "f0f"},
    {"lime", "0f0"},         {"maroon", "800000"},    {"navy", "000080"},
    {"olive", "808000"},     {"purple", "800080"},    {"teal", "008080"},
    {"orange", "ffa500"},    {"pink", "ffc0cb"},      {"brown", "a52a2a"},
    {"skyblue", "87ceeb"},
});

// Unset unless all of `text` is a T.
template <class T, class... Base>
std::optional<T> Read(std::string_view text, Base... base) {
  T value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::optional<double> ReadFinite(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" +")));
  const std::optional<double> value = Read<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<glm::dvec3> ReadVector(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, ',');
  if (parts.size() != 3) return std::nullopt;
  const std::optional<double> x = ReadFinite(parts[0]);
  const std::optional<double> y = ReadFinite(parts[1]);
  const std::optional<double> z = ReadFinite(parts[2]);
  if (!x || !y || !z) return std::nullopt;
  return glm::dvec3(*x, *y, *z);
}

}  // namespace

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

uint64_t ParseCount(std::string_view text, uint64_t min, uint64_t max) {
  const std::optional<uint64_t> count = Read<uint64_t>(text);
  if (count && *count >= min && *count <= max) return *count;
  if (max == std::numeric_limits<uint64_t>::max()) {
    throw Error(fmt::format("expected a whole number of at least {}", min));
  }
  throw Error(fmt::format("expected a whole number from {} to {}", min, max));
}

double ParseNumber(std::string_view text) {
  if (const std::optional<double> number = ReadFinite(text)) return *number;
  throw Error("expected a finite number");
}

double ParseNumber(std::string_view text, double min, double max) {
  const std::optional<double> number = ReadFinite(text);
  if (number && *number >= min && *number <= max) return *number;
  throw Error(fmt::format("expected a number from {} to {}", min, max));
}

glm::ivec2 ParseSize(std::string_view text) {
  const std::string lower = LowerCase(text);
  const std::vector<std::string_view> sides = Split(lower, 'x');
  const int width = Read<int>(sides.front()).value_or(0);
  const int height = Read<int>(sides.back()).value_or(0);
  if (sides.size() > 2 || std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
    throw Error(fmt::format("expected N or WxH, with each side from 1 to {}", kMaxImageSide));
  }
  return {width, height};
}

glm::dvec3 ParsePoint(std::string_view text) {
  if (const std::optional<glm::dvec3> point = ReadVector(text)) return *point;
  throw Error("expected three finite numbers, as X,Y,Z");
}

glm::dvec3 ParseDirection(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  const std::string axis = LowerCase(text.substr(is_negative || text.starts_with('+') ? 1 : 0));
  glm::dvec3 direction = ReadVector(text).value_or(glm::dvec3(0));
  if (axis == "x" || axis == "y" || axis == "z") direction[axis[0] - 'x'] = is_negative ? -1 : 1;
  if (direction == glm::dvec3(0)) {
    throw Error("expected an axis such as z or -y, or a direction X,Y,Z that is not zero");
  }
  return direction;
}

Color ParseColor(std::string_view text) {
  const std::string name = LowerCase(text);
  std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  for (const auto& [known_name, known_digits] : kColorNames) {
    if (name == known_name) digits = known_digits;
  }
  const size_t width = digits.size() > 4 ? 2 : 1;
  const size_t channels = digits.size() / width;
  if (digits.size() % width != 0 || channels < 3 || channels > 4 || !Read<uint32_t>(digits, 16)) {
    throw Error("expected transparent, a name such as black or white, or hex such as '#336699'");
  }
  Color color = kBlack;
  for (size_t channel = 0; channel < channels; ++channel) {
    const uint32_t level = Read<uint32_t>(digits.substr(channel * width, width), 16).value_or(0);
    color[static_cast<int>(channel)] = static_cast<float>(width == 1 ? level * 17 : level) / 255;
  }
  return color;
}

}  // namespace rastrum::cli
