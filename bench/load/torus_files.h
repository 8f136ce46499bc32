#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string_view>

namespace rastrum::bench {

// One way to save a bumpy torus of 2 * side * side triangles.
struct TorusFile {
  std::string_view name;
  std::string_view extension;
  void (*write)(std::FILE* file, uint32_t side);
};

std::span<const TorusFile> TorusFiles();

}  // namespace rastrum::bench
