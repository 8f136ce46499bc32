// Shaders work in single precision, which cannot hold map coordinates or the square of a very
// large or small distance. So scenes are drawn in unit space: the world, moved and scaled in double
// precision until the scene lies around the origin and is about one unit across.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "rastrum/scene_stats.h"

namespace rastrum {

class UnitSpace {
 public:
  explicit UnitSpace(const Bounds& bounds) : origin_(bounds.center()) {
    const glm::dvec3 size = bounds.size();
    int exponent = 0;
    std::frexp(std::max({size.x, size.y, size.z}), &exponent);
    // A power of two scales without rounding.
    scale_ = std::ldexp(1.0, -exponent);
  }

  double Length(double world_length) const { return world_length * scale_; }
  glm::dvec3 Point(const glm::dvec3& world_point) const { return (world_point - origin_) * scale_; }
  glm::dmat4 Placement(const glm::dmat4& object_to_world) const {
    glm::dmat4 object_to_unit = object_to_world * scale_;
    object_to_unit[3] = {Point(object_to_world[3]), 1};
    return object_to_unit;
  }

 private:
  glm::dvec3 origin_;
  double scale_;
};

}  // namespace rastrum
