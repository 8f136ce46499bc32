#include "scene/supersample.h"

#include <algorithm>
#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "core/parallel.h"

namespace rastrum {
namespace {

// Every piece runs the geometry stages again, so pieces are large.
constexpr int kPieceSide = 4096;

// Between sRGB bytes and linear light, by table.
class SrgbLevels {
 public:
  SrgbLevels() {
    for (int level = 0; level < 256; ++level) {
      light_[level] = SrgbByteToLinear(static_cast<uint8_t>(level));
      least_light_[level] = SrgbToLinear((static_cast<float>(level) - 0.5F) / 255);
    }
  }

  glm::vec3 Light(Rgba8 pixel) const { return {light_[pixel.r], light_[pixel.g], light_[pixel.b]}; }

  uint8_t Nearest(float light) const {
    int level = 0;
    for (int step = 128; step > 0; step /= 2) {
      level += light >= least_light_[level + step] ? step : 0;
    }
    return static_cast<uint8_t>(level);
  }

 private:
  std::array<float, 256> light_{};
  std::array<float, 256> least_light_{};
};

Rgba8 AverageOfSquare(const Image& fine, glm::ivec2 corner, int side, const SrgbLevels& levels) {
  glm::vec3 light(0);
  int alpha = 0;
  for (int y = corner.y; y < corner.y + side; ++y) {
    for (const Rgba8 pixel : std::span(&fine(corner.x, y), side)) {
      light += levels.Light(pixel) * static_cast<float>(pixel.a);
      alpha += pixel.a;
    }
  }
  if (alpha == 0) return fine(corner.x, corner.y);
  light /= static_cast<float>(alpha);
  const int count = side * side;
  return {levels.Nearest(light.r), levels.Nearest(light.g), levels.Nearest(light.b),
          static_cast<uint8_t>((alpha + count / 2) / count)};
}

void Shrink(const Image& fine, int factor, glm::ivec2 corner, Image& picture) {
  static const SrgbLevels kLevels;
  ParallelFor(fine.height() / factor, [&](size_t row, int /*worker*/) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < fine.width() / factor; ++x) {
      picture(corner.x + x, corner.y + y) =
          AverageOfSquare(fine, glm::ivec2(x, y) * factor, factor, kLevels);
    }
  });
}

}  // namespace

Grid<float> Enlarged(const Grid<float>& grid, const Rect& piece, int factor) {
  auto large = Grid<float>::Uninitialized(piece.width * factor, piece.height * factor);
  for (int y = 0; y < large.height(); ++y) {
    for (int x = 0; x < piece.width; ++x) {
      std::fill_n(&large(x * factor, y), factor, grid(piece.x + x, piece.y + y / factor));
    }
  }
  return large;
}

void DrawSupersampled(const DrawsOfPiece& draws_of, const FrameSettings& settings, int factor,
                      Image& picture) {
  const int step = kPieceSide / factor;
  for (int y = 0; y < picture.height(); y += step) {
    for (int x = 0; x < picture.width(); x += step) {
      const Rect piece{x, y, std::min(step, picture.width() - x),
                       std::min(step, picture.height() - y)};
      std::vector<Draw> draws = draws_of(piece);
      for (Draw& draw : draws) {
        draw.state.viewport =
            Rect{-x * factor, -y * factor, picture.width() * factor, picture.height() * factor};
        for (float* size : {&draw.state.point_size, &draw.state.line_width}) {
          *size = std::min(*size * static_cast<float>(factor), std::max(*size, kMaxPointSize));
        }
      }
      Framebuffer fine{.color = Image::Uninitialized(piece.width * factor, piece.height * factor)};
      DrawFrame(draws, fine, settings);
      Shrink(fine.color, factor, {x, y}, picture);
    }
  }
}

}  // namespace rastrum
