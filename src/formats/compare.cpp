#include "rastrum/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "core/parallel.h"
#include "formats/file_bytes.h"
#include "formats/image/png_deep.h"
#include "formats/image_size.h"
#include "rastrum/image_io.h"

namespace rastrum {
namespace {

using image::Rgba16;

constexpr size_t kRowsPerTask = 64;
constexpr Rgba8 kDiffering{255, 0, 0, 255};
constexpr Rgba8 kTolerated{255, 200, 0, 255};

template <class Pixel>
constexpr int kFullScale = std::numeric_limits<decltype(Pixel::a)>::max();

struct Tally {
  uint64_t differing = 0;
  uint64_t squares = 0;
  int largest = 0;
  bool opaque = true;
};

template <class Pixel>
int LargestDifference(Pixel p, Pixel q) {
  if (p.a == 0 && q.a == 0) return 0;
  return std::max(
      {std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b), std::abs(p.a - q.a)});
}

template <class Pixel>
void TallyRow(std::span<const Pixel> first, const Pixel* second, int tolerance, Tally& tally) {
  const auto square = [](int64_t value) { return static_cast<uint64_t>(value * value); };
  int common_alpha = kFullScale<Pixel>;
  for (size_t x = 0; x < first.size(); ++x) common_alpha &= first[x].a & second[x].a;
  tally.opaque &= common_alpha == kFullScale<Pixel>;
  if (std::memcmp(first.data(), second, first.size_bytes()) == 0) return;

  for (size_t x = 0; x < first.size(); ++x) {
    const Pixel p = first[x];
    const Pixel q = second[x];
    const int largest = LargestDifference(p, q);
    if (largest == 0) continue;
    tally.differing += largest > tolerance ? 1 : 0;
    tally.largest = std::max(tally.largest, largest);
    tally.squares += square(p.r - q.r) + square(p.g - q.g) + square(p.b - q.b) + square(p.a - q.a);
  }
}

template <class Pixel>
Rgba8 Pale(Pixel pixel) {
  constexpr int64_t kFull = kFullScale<Pixel>;
  constexpr int kContrast = 80;
  const int64_t darkness = (kFull - (pixel.r + 2 * pixel.g + pixel.b) / 4) * pixel.a;
  const auto grey = static_cast<uint8_t>(255 - darkness * kContrast / (kFull * kFull));
  return {grey, grey, grey, 255};
}

template <class Pixel>
Image DrawDifference(const Grid<Pixel>& first, const Grid<Pixel>& second, glm::ivec2 shared,
                     int tolerance) {
  Image picture(std::max(first.width(), second.width()), std::max(first.height(), second.height()),
                kDiffering);
  ParallelFor(static_cast<size_t>(shared.y), [&](size_t row, int /*worker*/) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < shared.x; ++x) {
      const int largest = LargestDifference(first(x, y), second(x, y));
      if (largest <= tolerance) picture(x, y) = largest == 0 ? Pale(first(x, y)) : kTolerated;
    }
  });
  return picture;
}

template <class Pixel>
Comparison Compare(const Grid<Pixel>& first, const Grid<Pixel>& second,
                   const CompareOptions& options) {
  CheckImageSize(first.width(), first.height());
  CheckImageSize(second.width(), second.height());
  if (options.tolerance < 0) throw Error("the tolerance must not be negative");

  // Tally the pixels that both have.
  const glm::ivec2 shared(std::min(first.width(), second.width()),
                          std::min(first.height(), second.height()));
  std::vector<Tally> tallies(static_cast<size_t>(shared.y) / kRowsPerTask + 1);
  ParallelForRanges(static_cast<size_t>(shared.y), kRowsPerTask, [&](size_t begin, size_t end) {
    Tally tally;
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      TallyRow(std::span(first.Row(y), shared.x), second.Row(y), options.tolerance, tally);
    }
    tallies[begin / kRowsPerTask] = tally;
  });

  // Sum up.
  const uint64_t shared_pixels = static_cast<uint64_t>(shared.x) * shared.y;
  Comparison result{
      .first_size = {first.width(), first.height()},
      .second_size = {second.width(), second.height()},
      .differing_pixels = first.values().size() + second.values().size() - 2 * shared_pixels};
  uint64_t squares = 0;
  bool opaque = true;
  for (const Tally& tally : tallies) {
    result.differing_pixels += tally.differing;
    result.max_difference = std::max(result.max_difference, tally.largest);
    squares += tally.squares;
    opaque &= tally.opaque;
  }
  const double mean_square =
      static_cast<double>(squares) / static_cast<double>(shared_pixels * (opaque ? 3 : 4));
  result.psnr_db = squares == 0 ? std::numeric_limits<double>::infinity()
                                : 20 * std::log10(kFullScale<Pixel> / std::sqrt(mean_square));
  result.same = result.first_size == result.second_size &&
                result.differing_pixels <= options.max_differing_pixels;
  if (options.draw_difference) {
    result.difference = DrawDifference(first, second, shared, options.tolerance);
  }
  return result;
}

Grid<Rgba16> Widen(const Image& image) {
  auto wide = Grid<Rgba16>::Uninitialized(image.width(), image.height());
  const auto widen = [](uint8_t value) { return static_cast<uint16_t>(value * 257); };
  std::ranges::transform(image.values(), wide.values().begin(), [&](Rgba8 pixel) {
    return Rgba16{widen(pixel.r), widen(pixel.g), widen(pixel.b), widen(pixel.a)};
  });
  return wide;
}

class ImageFile {
 public:
  explicit ImageFile(const std::filesystem::path& path) : name_(path.string()), file_(path) {}

  bool is_deep() const { return image::IsDeepPng(bytes()); }
  bool is_jpeg() const { return image::kJpegDecoder.recognizes(bytes()); }
  Image Decode() const { return DecodeImage(file_.bytes(), name_); }

  Grid<Rgba16> DecodeDeep() const {
    if (!is_deep()) return Widen(Decode());
    ImageSize(file_.bytes(), name_);  // refuses what is too large
    try {
      return image::DecodeDeepPng(bytes());
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", name_, error.what()));
    }
  }

 private:
  image::Bytes bytes() const {
    return {reinterpret_cast<const uint8_t*>(file_.bytes().data()), file_.bytes().size()};
  }

  std::string name_;
  FileBytes file_;
};

}  // namespace

std::string Comparison::Summary() const {
  if (first_size != second_size) {
    return fmt::format("different: the sizes are {}x{} and {}x{}", first_size.x, first_size.y,
                       second_size.x, second_size.y);
  }
  return fmt::format("{}: {} of {} pixels differ, largest difference {}, PSNR {:.2f} dB",
                     same ? "same" : "different", differing_pixels,
                     int64_t{first_size.x} * first_size.y, max_difference, psnr_db);
}

Comparison CompareImages(const Image& first, const Image& second, const CompareOptions& options) {
  return Compare(first, second, options);
}

Comparison CompareImageFiles(const std::filesystem::path& first,
                             const std::filesystem::path& second, const CompareOptions& options) {
  const ImageFile one(first);
  const ImageFile other(second);
  if (one.is_deep() || other.is_deep()) {
    return Compare(one.DecodeDeep(), other.DecodeDeep(), options);
  }
  return Compare(one.Decode(), other.Decode(), options);
}

Comparison CompareWithGolden(const Image& image, const std::filesystem::path& golden,
                             const CompareOptions& options) {
  const ImageFile file(golden);
  if (file.is_deep()) return Compare(Widen(image), file.DecodeDeep(), options);
  if (!file.is_jpeg()) return Compare(image, file.Decode(), options);
  return Compare(DecodeImage(EncodeImage(image, "jpg")), file.Decode(), options);
}

}  // namespace rastrum
