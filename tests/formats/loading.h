#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "rastrum/error.h"
#include "rastrum/model_io.h"
#include "rastrum/scene_stats.h"

namespace rastrum {

inline Scene Parse(const std::string& format, std::string_view bytes,
                   const LoadOptions& options = {}) {
  return LoadModelFromMemory(std::as_bytes(std::span(bytes)), options, "model." + format);
}

// Empty if it loads.
inline std::string ErrorOf(const std::string& format, std::string_view bytes,
                           const LoadOptions& options = {}) {
  try {
    Parse(format, bytes, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

// An attribute's value at one corner of one of the first object's primitives.
template <class T>
T At(const Scene& scene, std::vector<T> MeshData::*attribute, size_t primitive, int corner = 0) {
  const Mesh& mesh = scene.objects.at(0).mesh;
  return (mesh.data().*attribute).at(mesh.Primitive(primitive)[corner]);
}

inline const std::string kTriangleVertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

}  // namespace rastrum
