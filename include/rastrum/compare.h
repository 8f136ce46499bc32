// Comparing pictures, as tests with golden images do.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/vec2.hpp>
#include <string>

#include "rastrum/image.h"

namespace rastrum {

struct CompareOptions {
  // A pixel differs if one of its four channels is off by more than this.
  int tolerance = 0;
  // Pictures count as the same if no more pixels than this differ.
  uint64_t max_differing_pixels = 0;
  bool draw_difference = false;
};

// The colour of a pixel that is fully transparent in both pictures is ignored. Pictures of two
// sizes are never the same: they are laid corner to corner, and a pixel that one lacks differs.
struct Comparison {
  bool same = false;
  glm::ivec2 first_size{};
  glm::ivec2 second_size{};
  uint64_t differing_pixels = 0;
  // These two are over the pixels that both have, whatever the tolerance.
  int max_difference = 0;
  double psnr_db = 0;  // infinite if nothing is off; leaves alpha out if both pictures are opaque
  // If asked for: the first picture in pale grey, with the pixels that differ in red and those that
  // are off within the tolerance in yellow.
  Image difference{};

  // One line with the verdict and the figures.
  std::string Summary() const;
};

Comparison CompareImages(const Image& first, const Image& second,
                         const CompareOptions& options = {});

// If either file is a 16-bit PNG, both are compared in steps of 1/65535 instead of 1/255.
Comparison CompareImageFiles(const std::filesystem::path& first,
                             const std::filesystem::path& second,
                             const CompareOptions& options = {});

// What CompareImageFiles would give if `image` were first saved in the golden file's format.
Comparison CompareWithGolden(const Image& image, const std::filesystem::path& golden,
                             const CompareOptions& options = {});

}  // namespace rastrum
