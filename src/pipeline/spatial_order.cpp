#include "pipeline/spatial_order.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>
#include <vector>

#include "core/parallel.h"

namespace rastrum {
namespace {

constexpr size_t kGrain = 1 << 14;
constexpr int kBitsPerAxis = 10;

struct Bounds {
  glm::vec3 low{std::numeric_limits<float>::max()};
  glm::vec3 high{std::numeric_limits<float>::lowest()};

  void Add(const glm::vec3& point) {
    if (!std::isfinite(point.x + point.y + point.z)) return;
    Add(Bounds{point, point});
  }
  void Add(const Bounds& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y),
           std::min(low.z, other.low.z)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y),
            std::max(high.z, other.high.z)};
  }
  double SquaredDiagonal() const {
    const glm::dvec3 size = glm::max(glm::dvec3(high) - glm::dvec3(low), 0.0);
    return glm::dot(size, size);
  }
};

// Compares some runs with the mesh. Compact patches of a surface score about 4, and the rows of a
// 1000 x 1000 grid 32.
bool IsScattered(const SourcePrimitives& primitives, std::span<const glm::vec3> positions,
                 size_t run_length) {
  constexpr size_t kFewestRuns = 16;
  constexpr size_t kMostSamples = 128;
  constexpr double kHighestGoodScore = 16;
  const size_t runs = primitives.size() / run_length;
  if (runs < kFewestRuns) return false;

  const size_t samples = std::min(runs, kMostSamples);
  Bounds mesh;
  double sum = 0;
  for (size_t sample = 0; sample < samples; ++sample) {
    Bounds run;
    const size_t first = sample * runs / samples * run_length;
    for (size_t i = first; i < first + run_length; ++i)
      run.Add(positions[primitives[i].vertices[0]]);
    mesh.Add(run);
    sum += run.SquaredDiagonal();
  }
  return sum / static_cast<double>(samples) * static_cast<double>(runs) >
         kHighestGoodScore * mesh.SquaredDiagonal();
}

Bounds BoundsOf(std::span<const glm::vec3> positions) {
  std::vector<Bounds> parts((positions.size() + kGrain - 1) / kGrain);
  ParallelForRanges(positions.size(), kGrain, [&](size_t begin, size_t end) {
    Bounds part;
    for (size_t i = begin; i < end; ++i) part.Add(positions[i]);
    parts[begin / kGrain] = part;
  });
  Bounds all;
  for (const Bounds& part : parts) all.Add(part);
  return all;
}

// Each coordinate with two zero bits after each of its own.
constexpr auto kSpreadBits = [] {
  std::array<uint32_t, 1 << kBitsPerAxis> table{};
  for (uint32_t i = 1; i < table.size(); ++i) table[i] = table[i / 2] << 3 | i % 2;
  return table;
}();

// The Morton code of each primitive's centre, above the primitive's place.
BulkVector<uint64_t> MakeKeys(const SourcePrimitives& primitives,
                              std::span<const glm::vec3> positions) {
  const Bounds bounds = BoundsOf(positions);
  const glm::vec3 size = bounds.high - bounds.low;
  const float scale = (1 << kBitsPerAxis) / std::max({size.x, size.y, size.z});

  // Each vertex's cell. Three add up without a carry from one axis to the next.
  constexpr int kFieldBits = 21;
  BulkVector<uint64_t> cells(positions.size());
  ParallelForRanges(cells.size(), kGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const glm::vec3 cell = (positions[i] - bounds.low) * scale;
      const auto whole = [](float value) {
        return static_cast<uint64_t>(static_cast<int>(std::min(std::max(0.F, value), 1023.F)));
      };
      cells[i] = whole(cell.x) | whole(cell.y) << kFieldBits | whole(cell.z) << 2 * kFieldBits;
    }
  });

  BulkVector<uint64_t> keys(primitives.size());
  ParallelForRanges(keys.size(), kGrain, [&](size_t begin, size_t end) {
    // A loop this short waits for many cells at once.
    for (size_t i = begin; i < end; ++i) {
      const auto [a, b, c] = primitives[i].vertices;
      keys[i] = cells[a] + cells[b] + cells[c];
    }
    for (size_t i = begin; i < end; ++i) {
      const auto spread = [sums = keys[i]](int axis) -> uint64_t {
        return kSpreadBits[static_cast<uint32_t>(sums >> axis * kFieldBits & 0xFFFF) / 3] << axis;
      };
      keys[i] = (spread(0) | spread(1) | spread(2)) << 32 | i;
    }
  });
  return keys;
}

// One stable pass of a radix sort, on the kBitsPerAxis bits from `shift` up.
void SortByDigit(const BulkVector<uint64_t>& keys, int shift, BulkVector<uint64_t>& sorted) {
  constexpr size_t kDigits = 1 << kBitsPerAxis;
  const size_t grain = std::max(kGrain, keys.size() / 64);
  std::vector<std::array<uint32_t, kDigits>> places((keys.size() + grain - 1) / grain);
  ParallelForRanges(keys.size(), grain, [&](size_t begin, size_t end) {
    auto& counts = places[begin / grain];
    for (size_t i = begin; i < end; ++i) ++counts[(keys[i] >> shift) % kDigits];
  });
  uint32_t total = 0;
  for (size_t digit = 0; digit < kDigits; ++digit) {
    for (auto& place : places) total += std::exchange(place[digit], total);
  }
  ParallelForRanges(keys.size(), grain, [&](size_t begin, size_t end) {
    auto& place = places[begin / grain];
    for (size_t i = begin; i < end; ++i) sorted[place[(keys[i] >> shift) % kDigits]++] = keys[i];
  });
}

}  // namespace

BulkVector<uint32_t> OrderIfScattered(const SourcePrimitives& primitives,
                                      std::span<const glm::vec3> positions, size_t run_length) {
  if (!IsScattered(primitives, positions, run_length)) return {};

  BulkVector<uint64_t> keys = MakeKeys(primitives, positions);
  {
    BulkVector<uint64_t> sorted_keys(keys.size());
    for (int digit = 0; digit < 3; ++digit) {
      SortByDigit(keys, 32 + digit * kBitsPerAxis, sorted_keys);
      keys.swap(sorted_keys);
    }
  }

  BulkVector<uint32_t> places(keys.size());
  ParallelForRanges(keys.size(), kGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) places[i] = static_cast<uint32_t>(keys[i]);
  });
  return places;
}

}  // namespace rastrum
