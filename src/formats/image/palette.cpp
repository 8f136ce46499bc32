// Starts with all pixels in one group, and keeps cutting the group with the largest squared error
// in two, at the mean of the channel that varies most.
#include "formats/image/palette.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace rastrum::image {
namespace {

// Consecutive pixels of one colour.
struct Run {
  std::array<uint8_t, 3> color;
  uint32_t first;
  uint32_t length;
};

std::vector<Run> OpaqueRuns(std::span<const Rgba8> pixels) {
  std::vector<Run> runs;
  for (uint32_t first = 0, end = 0; first < pixels.size(); first = end) {
    const Rgba8 pixel = pixels[first];
    while (end < pixels.size() && pixels[end] == pixel) ++end;
    if (pixel.a >= 128) runs.push_back({{pixel.r, pixel.g, pixel.b}, first, end - first});
  }
  return runs;
}

struct Group {
  explicit Group(std::span<Run> members) : runs(members) {
    // Whole numbers, so that the order of the runs does not matter.
    uint64_t count = 0;
    std::array<uint64_t, 3> sums{};
    std::array<uint64_t, 3> squares{};
    for (const Run& run : runs) {
      count += run.length;
      for (int channel = 0; channel < 3; ++channel) {
        const uint64_t level = run.color[channel];
        sums[channel] += level * run.length;
        squares[channel] += level * level * run.length;
      }
    }
    std::array<double, 3> errors{};
    for (int channel = 0; channel < 3; ++channel) {
      const auto sum = static_cast<double>(sums[channel]);
      mean[channel] = sum / static_cast<double>(count);
      errors[channel] = static_cast<double>(squares[channel]) - sum * mean[channel];
      error += errors[channel];
    }
    widest = std::max_element(errors.begin(), errors.end()) - errors.begin();
  }

  Rgba8 Average() const {
    const auto level = [this](int channel) {
      return static_cast<uint8_t>(std::lround(mean[channel]));
    };
    return {level(0), level(1), level(2), 255};
  }

  std::span<Run> runs;
  std::array<double, 3> mean{};
  double error = 0;
  size_t widest = 0;
};

std::vector<Group> CutIntoGroups(std::span<Run> runs) {
  if (runs.empty()) return {};
  std::vector<Group> groups{Group(runs)};
  while (groups.size() < PalettedImage::kClear) {
    Group& worst =
        *std::max_element(groups.begin(), groups.end(),
                          [](const Group& a, const Group& b) { return a.error < b.error; });
    if (worst.error <= 0) break;
    const std::span<Run> both = worst.runs;
    const auto middle = std::partition(both.begin(), both.end(), [&worst](const Run& run) {
      return run.color[worst.widest] < worst.mean[worst.widest];
    });
    worst = Group({both.begin(), middle});
    groups.emplace_back(std::span(middle, both.end()));
  }
  return groups;
}

}  // namespace

PalettedImage ReduceToPalette(const Image& image) {
  PalettedImage result{.indices = {image.width(), image.height(), PalettedImage::kClear}};
  std::vector<Run> runs = OpaqueRuns(image.values());
  uint8_t index = 0;
  for (const Group& group : CutIntoGroups(runs)) {
    result.palette[index] = group.Average();
    for (const Run& run : group.runs) {
      std::fill_n(&result.indices.values()[run.first], run.length, index);
    }
    ++index;
  }
  return result;
}

}  // namespace rastrum::image
