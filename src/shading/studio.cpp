// The built-in studio. The key light is high on the left and the right side is the darkest, so that
// the three faces of a box seen from a corner come out as three clear tones.
#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>

#include "shading/environment_state.h"

namespace rastrum {
namespace {

float SmoothStep(float from, float to, float x) {
  const float t = std::clamp((x - from) / (to - from), 0.F, 1.F);
  return t * t * (3 - 2 * t);
}

// An upright glowing rectangle that faces the middle of the studio from a distance of 1.
class SoftBox {
 public:
  SoftBox(const glm::vec3& place, const glm::vec2& half_size, float radiance)
      : centre_(glm::normalize(place)),
        right_(glm::normalize(glm::cross(glm::vec3(0, 1, 0), centre_))),
        up_(glm::cross(centre_, right_)),
        half_size_(half_size),
        radiance_(radiance) {}

  float RadianceFrom(const glm::vec3& direction) const {
    constexpr float kEdge = 0.07F;
    const float ahead = glm::dot(direction, centre_);
    if (ahead < 0.6F) return 0;
    const auto inside = [&](const glm::vec3& axis, float half) {
      return SmoothStep(half + kEdge, half - kEdge, std::abs(glm::dot(direction, axis)) / ahead);
    };
    return radiance_ * inside(right_, half_size_.x) * inside(up_, half_size_.y);
  }

 private:
  glm::vec3 centre_, right_, up_;
  glm::vec2 half_size_;
  float radiance_;
};

// A dark floor, walls that brighten upwards, and a glow behind the camera for flat metal to show.
float Surround(const glm::vec3& direction) {
  return 0.16F + 0.12F * SmoothStep(-0.9F, -0.1F, direction.y) +
         0.2F * SmoothStep(-0.15F, 0.2F, direction.y) +
         0.42F * SmoothStep(0.35F, 1, direction.z - 0.2F * direction.x);
}

}  // namespace

FloatImage StudioPanorama() {
  const std::array boxes{
      SoftBox({-0.52F, 0.6F, 0.61F}, {0.36F, 0.3F}, 5.2F),   // key
      SoftBox({0.88F, 0.16F, 0.45F}, {0.11F, 0.45F}, 1.9F),  // fill
      SoftBox({0.35F, 0.72F, -0.6F}, {0.5F, 0.2F}, 2.4F),    // rim
      SoftBox({-0.93F, 0.02F, -0.36F}, {0.1F, 0.5F}, 2.2F),  // kicker
  };
  FloatImage panorama = FloatImage::Uninitialized(128, 64);
  std::ranges::transform(PanoramaDirections(panorama.width(), panorama.height()),
                         panorama.values().begin(), [&](const glm::vec3& direction) {
                           float radiance = Surround(direction);
                           for (const SoftBox& box : boxes) radiance += box.RadianceFrom(direction);
                           return Color(radiance, radiance, radiance, 1);
                         });
  return panorama;
}

}  // namespace rastrum
