// Reads the values of options. Each function throws an Error that says what it expected.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "rastrum/color.h"

namespace rastrum::cli {

std::string LowerCase(std::string_view text);
std::vector<std::string_view> Split(std::string_view text, char separator);

// In decimal, from `min` to `max`.
uint64_t ParseCount(std::string_view text, uint64_t min,
                    uint64_t max = std::numeric_limits<uint64_t>::max());
// Never NaN or infinite.
double ParseNumber(std::string_view text);
// From `min` to `max`.
double ParseNumber(std::string_view text, double min, double max);
// "N" or "WxH".
glm::ivec2 ParseSize(std::string_view text);
// "X,Y,Z".
glm::dvec3 ParsePoint(std::string_view text);
// An axis such as "z" or "-y", or "X,Y,Z" other than zero.
glm::dvec3 ParseDirection(std::string_view text);
// A name, or 3, 4, 6 or 8 hex digits with or without "#". The result is sRGB, as in CSS.
Color ParseColor(std::string_view text);

}  // namespace rastrum::cli
