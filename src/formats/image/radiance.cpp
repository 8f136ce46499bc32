// Radiance pictures (.hdr): a text header, then rows of RGBE pixels, plain or run-length coded.
#include <array>
#include <cmath>
#include <glm/vec3.hpp>
#include <locale>
#include <sstream>
#include <string>

#include "formats/image/float_codec.h"

namespace rastrum::image {
namespace {

using Rgbe = std::array<uint8_t, 4>;

constexpr const char* kLongRun = "a run of pixels does not fit its row";

// One part of the resolution line, such as "-Y 512".
struct Axis {
  char sign = 0;
  char name = 0;
  int64_t size = 0;

  // Rows count from the top here, and Radiance's +Y is up.
  int Place(int index) const {
    return (sign == '+') == (name == 'X') ? index : static_cast<int>(size) - 1 - index;
  }
};

class RadianceReader {
 public:
  explicit RadianceReader(Bytes file) : file_(file) {}

  FloatImage Read(uint64_t max_pixels) {
    ReadHeader();
    const bool upright = across_.name == 'X';
    const Size size = upright ? Size{across_.size, down_.size} : Size{down_.size, across_.size};
    CheckSize(size, max_pixels);

    std::array<float, 256> scales{};
    for (int e = 1; e < 256; ++e) scales[e] = std::ldexp(1.F, e - 136);
    auto image =
        FloatImage::Uninitialized(static_cast<int>(size.width), static_cast<int>(size.height));
    std::vector<Rgbe> row(across_.size);
    for (int j = 0; j < down_.size; ++j) {
      ReadRow(row);
      for (int i = 0; i < across_.size; ++i) {
        const int x = across_.Place(i);
        const int y = down_.Place(j);
        (upright ? image(x, y) : image(y, x)) =
            Color(glm::vec3(row[i][0], row[i][1], row[i][2]) * scales[row[i][3]], 1);
      }
    }
    return image;
  }

 private:
  Bytes Take(size_t count) {
    position_ += count;
    return Slice(file_, position_ - count, count);
  }

  std::string Line() {
    std::string line;
    for (uint8_t c = Take(1)[0]; c != '\n'; c = Take(1)[0]) {
      if (c != '\r') line += static_cast<char>(c);
    }
    return line;
  }

  // EXPOSURE is passed over, as other viewers do: the stored values are the picture as it was seen.
  void ReadHeader() {
    for (std::string line = Line(); !line.empty(); line = Line()) {
      if (line.starts_with("FORMAT=") && line.find("xyze") != std::string::npos) {
        throw Error("the image is in XYZ colours, and only RGB is supported");
      }
    }
    std::istringstream line(Line());
    line.imbue(std::locale::classic());
    line >> down_.sign >> down_.name >> down_.size >> across_.sign >> across_.name >> across_.size;
    const std::string names{down_.name, across_.name};
    if (!line || (names != "YX" && names != "XY")) {
      throw Error("the header is not followed by a size such as -Y 512 +X 1024");
    }
  }

  void ReadRow(std::span<Rgbe> row) {
    const Bytes start = Slice(file_, position_, 4);
    if (row.size() < 8 || start[0] != 2 || start[1] != 2 || start[2] >= 128) {
      return ReadWholePixels(row);
    }
    if (Take(4)[2] * size_t{256} + start[3] != row.size()) {
      throw Error("a row's length differs from the image's width");
    }
    for (int channel = 0; channel < 4; ++channel) {
      for (size_t x = 0; x < row.size();) {
        const size_t code = Take(1)[0];
        const bool repeats = code > 128;
        const size_t count = repeats ? code - 128 : code;
        if (count == 0 || count > row.size() - x) throw Error(kLongRun);
        const Bytes values = Take(repeats ? 1 : count);
        for (size_t i = 0; i < count; ++i) row[x++][channel] = values[repeats ? 0 : i];
      }
    }
  }

  // The older coding, in which 1, 1, 1, n repeats the last pixel.
  void ReadWholePixels(std::span<Rgbe> row) {
    int shift = 0;
    for (size_t x = 0; x < row.size();) {
      const Bytes pixel = Take(4);
      if (x == 0 || pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
        row[x++] = {pixel[0], pixel[1], pixel[2], pixel[3]};
        shift = 0;
        continue;
      }
      const size_t count = size_t{pixel[3]} << shift;
      if (shift > 8 || count > row.size() - x) throw Error(kLongRun);
      for (size_t i = 0; i < count; ++i, ++x) row[x] = row[x - 1];
      shift += 8;
    }
  }

  Bytes file_;
  size_t position_ = 0;
  Axis down_;
  Axis across_;
};

}  // namespace

bool IsRadiance(Bytes file) { return HasTextAt(file, 0, "#?"); }

FloatImage DecodeRadiance(Bytes file, uint64_t max_pixels) {
  return RadianceReader(file).Read(max_pixels);
}

}  // namespace rastrum::image
