#pragma once

#include <glm/vec3.hpp>

struct Toon {  // the uniforms of toon_shader.cpp
  glm::vec3 color;
  glm::vec3 to_light;  // of unit length
};
