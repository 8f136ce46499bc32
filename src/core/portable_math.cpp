#include "core/portable_math.h"

#include <algorithm>
#include <cmath>

namespace rastrum::portable {
namespace {

// x + sign * x^3 / 3 + x^5 / 5 + sign * x^7 / 7 ...: atanh for sign 1 and atan for -1.
double OddSeries(double x, double sign) {
  double sum = 0;
  for (int power = 45; power >= 1; power -= 2) sum = 1.0 / power + sign * x * x * sum;
  return x * sum;
}

double Log2(double x) {
  int exponent = 0;
  const double mantissa = std::frexp(x, &exponent);
  return exponent + 2 * std::numbers::log2e * OddSeries((mantissa - 1) / (mantissa + 1), 1);
}

double Exp2(double x) {
  const double whole = std::round(std::clamp(x, -2000.0, 2000.0));
  const double rest = std::clamp(x - whole, -1.0, 1.0) * std::numbers::ln2;
  double sum = 1;
  for (int term = 16; term >= 1; --term) sum = 1 + sum * rest / term;
  return std::ldexp(sum, static_cast<int>(whole));
}

}  // namespace

double SinDegrees(double degrees) {
  double angle = std::remainder(degrees, 360.0);
  if (std::abs(angle) > 90) angle = std::copysign(180.0, angle) - angle;
  if (std::abs(angle) == 90) return angle / 90;
  const double x = Radians(angle);
  double sum = 1;
  for (int term = 24; term >= 2; term -= 2) sum = 1 - sum * x * x / (term * (term + 1));
  return x * sum;
}

double CosDegrees(double degrees) {
  return SinDegrees(90 - std::abs(std::remainder(degrees, 360.0)));
}

double TanDegrees(double degrees) { return SinDegrees(degrees) / CosDegrees(degrees); }

double Atan2Degrees(double y, double x) {
  if (x == 0 && y == 0) return 0;
  const double ratio = std::min(std::abs(x), std::abs(y)) / std::max(std::abs(x), std::abs(y));
  // Halving the angle makes the series converge quickly.
  double angle = 2 * Degrees(OddSeries(ratio / (1 + std::sqrt(1 + ratio * ratio)), -1));
  if (std::abs(y) > std::abs(x)) angle = 90 - angle;
  return std::copysign(x < 0 ? 180 - angle : angle, y);
}

double Pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(exponent)) return base + exponent;
  if (base <= 0 || std::isinf(base)) return (base > 1) == (exponent > 0) ? HUGE_VAL : 0;
  return Exp2(exponent * Log2(base));
}

}  // namespace rastrum::portable
