#pragma once

#include <glm/vec3.hpp>

// The uniforms of toon_shader.cpp.
struct Toon {
  glm::vec3 color;
  glm::vec3 to_light;  // of unit length
};
