// Functions whose last bits differ between C libraries, written with + - * / alone so that they
// are the same everywhere. Use them for anything that reaches a picture. Errors are a few ulp.
#pragma once

#include <numbers>

namespace rastrum::portable {

constexpr double Radians(double degrees) { return degrees * (std::numbers::pi / 180); }
constexpr double Degrees(double radians) { return radians * (180 / std::numbers::pi); }

// Exact at multiples of 90 degrees.
double SinDegrees(double degrees);
double CosDegrees(double degrees);
double TanDegrees(double degrees);
double Atan2Degrees(double y, double x);

// For base >= 0.
double Pow(double base, double exponent);

}  // namespace rastrum::portable
