// The value of a channel at a time, as appendix C of the glTF specification defines it.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/portable_math.h"
#include "scene/animation_graph.h"

namespace rastrum {
namespace {

// The weights of two quaternions at `t` along the shorter arc between them.
std::pair<double, double> SlerpWeights(std::span<const float> from, std::span<const float> to,
                                       double t) {
  constexpr double kNearlyParallel = 1 - 1e-6;
  const auto dot = [](std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const double cosine = dot(from, to) / std::sqrt(dot(from, from) * dot(to, to));
  const double sign = cosine < 0 ? -1 : 1;
  if (!(std::abs(cosine) < kNearlyParallel)) return {1 - t, sign * t};
  const double sine = std::sqrt(1 - cosine * cosine);
  const double angle = portable::Atan2Degrees(sine, std::abs(cosine));
  return {portable::SinDegrees((1 - t) * angle) / sine,
          sign * portable::SinDegrees(t * angle) / sine};
}

}  // namespace

std::vector<double> Channel::Sample(double seconds) const {
  const std::vector<float>& keys = *times;
  const bool spline = interpolation == Interpolation::kCubicSpline;
  const size_t width = values->size() / keys.size() / (spline ? 3 : 1);
  const auto row = [&](size_t index) { return std::span(*values).subspan(index * width, width); };
  const auto value = [&](size_t key) { return row(spline ? 3 * key + 1 : key); };
  std::vector<double> sum(width);
  const auto add = [&sum](double weight, std::span<const float> term) {
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += weight * term[i];
  };

  // Keys are floats, so the time is rounded likewise: a key at 0.1 s has begun at 0.1 s.
  const auto next = static_cast<size_t>(
      std::upper_bound(keys.begin(), keys.end(), static_cast<float>(seconds)) - keys.begin());
  const size_t key = next == 0 ? 0 : next - 1;
  if (next == 0 || next == keys.size() || interpolation == Interpolation::kStep) {
    add(1, value(key));
    return sum;
  }

  const double interval = static_cast<double>(keys[next]) - keys[key];
  const double t = std::max(0.0, (seconds - keys[key]) / interval);
  if (spline) {
    const double s = 1 - t;
    add(s * s * (1 + 2 * t), value(key));
    add(s * s * t * interval, row(3 * key + 2));
    add(t * t * (1 + 2 * s), value(next));
    add(-t * t * s * interval, row(3 * next));
    return sum;
  }
  const auto [from, to] = property == Property::kRotation ? SlerpWeights(value(key), value(next), t)
                                                          : std::pair(1 - t, t);
  add(from, value(key));
  add(to, value(next));
  return sum;
}

}  // namespace rastrum
