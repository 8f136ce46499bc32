#include "scene/point_spacing.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>
#include <vector>

#include "scene/sample_indices.h"

namespace rastrum {

double PointSpacing(std::span<const glm::vec3> points) {
  constexpr size_t kSampleSize = 4096;
  constexpr size_t kProbes = 31;
  constexpr int kNeighbors = 6;
  if (points.size() <= kNeighbors) return std::numeric_limits<double>::infinity();

  std::vector<glm::dvec3> sample;
  for (const size_t i : SampleIndices(points.size(), kSampleSize)) sample.emplace_back(points[i]);

  // Around each probe, find the disc that holds its nearest neighbours.
  std::vector<double> disc_areas;
  std::vector<double> squares(sample.size());
  for (const size_t probe : SampleIndices(sample.size(), kProbes)) {
    for (size_t i = 0; i < sample.size(); ++i) {
      squares[i] = glm::dot(sample[i] - sample[probe], sample[i] - sample[probe]);
    }
    std::partial_sort(squares.begin(), squares.begin() + kNeighbors + 1, squares.end());
    disc_areas.push_back(std::numbers::pi * squares[kNeighbors]);
  }

  // Share the median disc among all the points that those neighbours stand for.
  std::sort(disc_areas.begin(), disc_areas.end());
  const double points_in_disc =
      kNeighbors * static_cast<double>(points.size()) / static_cast<double>(sample.size());
  return std::sqrt(disc_areas[disc_areas.size() / 2] / points_in_disc);
}

}  // namespace rastrum
