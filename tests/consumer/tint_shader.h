#pragma once

#include <glm/vec3.hpp>

struct Tint {
  glm::vec3 color;
};
