#include "harness/patterns.h"

#include <algorithm>
#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

namespace rastrum::bench {
namespace {

// In texels.
constexpr int kSide = 1024;
constexpr int kBrickWidth = 128;
constexpr int kBrickHeight = 64;
constexpr int kBevelWidth = 6;
constexpr int kGrainSize = 4;

class Brickwork {
 public:
  explicit Brickwork(Random& random) : seed_(random.Bits()), tint_(random.InCube(0.5, 0.9)) {}

  // From 0 in the middle of a joint to 1 on the face of a brick.
  double Height(int x, int y) const {
    const int across = Staggered(x, y) % kBrickWidth;
    const int down = y % kBrickHeight;
    const int to_joint = std::min({across, kBrickWidth - across, down, kBrickHeight - down});
    return std::min(1.0, static_cast<double>(to_joint) / kBevelWidth);
  }

  // Three numbers from 0 to 1 that are the same all over a brick.
  glm::dvec3 Traits(int x, int y) const {
    return Noise(Staggered(x, y) / kBrickWidth, y / kBrickHeight).InCube(0, 1);
  }

  glm::dvec3 Albedo(int x, int y) const {
    const double grain = Noise(x / kGrainSize, y / kGrainSize).Between(0.85, 1);
    const glm::dvec3 brick = glm::mix(tint_, Traits(x, y), 0.25);
    return grain * glm::mix(glm::dvec3(0.25), brick, Height(x, y));
  }

 private:
  static int Staggered(int x, int y) { return (x + y / kBrickHeight * kBrickWidth / 2) % kSide; }
  Random Noise(uint64_t column, uint64_t row) const { return Random(seed_ + row * kSide + column); }

  uint64_t seed_;
  glm::dvec3 tint_;
};

// `texel` gives the stored values, from 0 to 1.
TextureMap Paint(Encoding encoding, const std::function<glm::dvec3(int, int)>& texel) {
  Image image(kSide, kSide);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const glm::vec<3, uint8_t> bytes(texel(x, y) * 255.0 + 0.5);
      image(x, y) = {bytes.r, bytes.g, bytes.b, 255};
    }
  }
  return {.texture = Texture(std::move(image), encoding)};
}

Material Colored(const Brickwork& bricks) {
  return {.base_color_map = Paint(Encoding::kSrgb, std::bind_front(&Brickwork::Albedo, bricks)),
          .double_sided = false};
}

}  // namespace

Material BrickMaterial(Random& random) { return Colored(Brickwork(random)); }

Material PbrBrickMaterial(Random& random) {
  const Brickwork bricks(random);
  Material material = Colored(bricks);
  material.metallic = 1;
  material.roughness = 1;
  material.metallic_roughness_map = Paint(Encoding::kLinear, [&](int x, int y) {
    const glm::dvec3 traits = bricks.Traits(x, y);
    const glm::dvec3 face(0, 0.3 + 0.4 * traits.y, traits.x > 0.7 ? 1 : 0);
    return glm::mix(glm::dvec3(0, 0.9, 0), face, bricks.Height(x, y));
  });
  material.normal_map = Paint(Encoding::kLinear, [&](int x, int y) {
    const double height = bricks.Height(x, y);
    const glm::dvec3 normal(height - bricks.Height(x + 1, y), bricks.Height(x, y + 1) - height,
                            0.3);
    return glm::normalize(normal) * 0.5 + 0.5;
  });
  return material;
}

}  // namespace rastrum::bench
