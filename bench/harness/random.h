#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>

namespace rastrum::bench {

// SplitMix64. The standard distributions differ between libraries, so these replace them. The
// order in which arguments are evaluated differs too: draw once a statement, or inside braces.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Bits() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }
  size_t Below(size_t limit) { return Bits() % limit; }
  double Between(double low, double high) {
    return low + (high - low) * static_cast<double>(Bits() >> 11) * 0x1p-53;
  }
  glm::dvec3 InCube(double low, double high) {
    return {Between(low, high), Between(low, high), Between(low, high)};
  }

 private:
  uint64_t state_;
};

}  // namespace rastrum::bench
