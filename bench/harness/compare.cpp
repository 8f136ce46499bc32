#include "harness/compare.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>

#include "harness/workload.h"

namespace rastrum::bench {
namespace {

int SquaredDistance(Rgba8 p, Rgba8 q) {
  const auto square = [](int value) { return value * value; };
  return square(p.r - q.r) + square(p.g - q.g) + square(p.b - q.b);
}

}  // namespace

double Psnr(const Image& a, const Image& b) {
  const int64_t error = std::inner_product(a.values().begin(), a.values().end(), b.values().begin(),
                                           int64_t{0}, std::plus(), SquaredDistance);
  if (error == 0) return std::numeric_limits<double>::infinity();
  const double samples = 3 * static_cast<double>(a.values().size());
  return 10 * std::log10(255 * 255 * samples / static_cast<double>(error));
}

double Coverage(const Image& image) {
  constexpr int kRoundingError = 3;
  const auto covered = std::count_if(image.values().begin(), image.values().end(), [](Rgba8 pixel) {
    return SquaredDistance(pixel, kBackground) > kRoundingError;
  });
  return static_cast<double>(covered) / static_cast<double>(image.values().size());
}

}  // namespace rastrum::bench
