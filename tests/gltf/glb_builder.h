#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <glm/geometric.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "rastrum/model_io.h"

namespace rastrum {

// Builds a GLB file. It starts as one triangle: accessor 0 holds its corners, at the origin and at
// the ends of the X and Y axes, and node 0 shows it.
class GlbBuilder {
 public:
  GlbBuilder() {
    Floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    Primitive(R"("attributes":{"POSITION":0})");
    Set("nodes", R"([{"mesh":0}])");
    Set("asset", R"({"version":"2.0"})");
  }

  void Set(const std::string& key, const std::string& json) { members_[key] = json; }
  void Primitive(const std::string& members) {
    Set("meshes", R"([{"primitives":[{)" + members + "}]}]");
  }
  void Append(const std::string& key, const std::string& json) {
    std::string& array = members_[key];
    array = (array.empty() ? "[" : array.substr(0, array.size() - 1) + ",") + json + "]";
  }

  // Adds bytes to the buffer, and returns the JSON members that locate them.
  template <class T>
  std::string Store(const std::vector<T>& values) {
    const size_t offset = binary_.size();
    const size_t length = values.size() * sizeof(T);
    binary_.append(reinterpret_cast<const char*>(values.data()), length);
    binary_.resize((binary_.size() + 3) / 4 * 4);
    return R"("buffer":0,"byteOffset":)" + std::to_string(offset) + R"(,"byteLength":)" +
           std::to_string(length);
  }
  // Each of these three adds one view, and the last two an accessor as well.
  template <class T>
  void View(const std::vector<T>& values, const std::string& more = "") {
    Append("bufferViews", "{" + Store(values) + more + "}");
    ++view_count_;
  }
  template <class T>
  void Array(const std::string& type, int component, const std::vector<T>& values,
             const std::string& more = "") {
    const size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    Accessor(type, component, values.size() / width,
             R"(,"bufferView":)" + std::to_string(view_count_) + more);
    View(values);
  }
  void Floats(const std::string& type, const std::vector<float>& values) {
    Array(type, 5126, values);
  }

  void Accessor(const std::string& type, int component, size_t count,
                const std::string& more = "") {
    Append("accessors", R"({"type":")" + type + R"(","componentType":)" +
                            std::to_string(component) + R"(,"count":)" + std::to_string(count) +
                            more + "}");
  }

  std::string File() const {
    std::string json = R"({"buffers":[{"byteLength":)" + std::to_string(binary_.size()) + "}]";
    for (const auto& [key, value] : members_)
      json.append(",\"").append(key).append("\":").append(value);
    json += '}';
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto word = [](size_t value) {
      const auto narrow = static_cast<uint32_t>(value);
      return std::string(reinterpret_cast<const char*>(&narrow), 4);
    };
    return "glTF" + word(2) + word(28 + json.size() + binary_.size()) + word(json.size()) + "JSON" +
           json + word(binary_.size()) + std::string("BIN\0", 4) + binary_;
  }

  static Scene LoadText(const std::string& file, const LoadOptions& options = {}) {
    return LoadModelFromMemory(std::as_bytes(std::span(file)), options, "model.glb");
  }
  Scene Load(const LoadOptions& options = {}) const { return LoadText(File(), options); }

 private:
  std::map<std::string, std::string> members_;
  std::string binary_;
  size_t view_count_ = 0;
};

inline glm::dvec3 WorldVertex(const Object& object, size_t vertex) {
  return object.object_to_world * glm::dvec4(object.mesh.data().positions.at(vertex), 1);
}

MATCHER_P3(IsAt, x, y, z, "") {
  *result_listener << arg[0] << ", " << arg[1] << ", " << arg[2];
  return glm::distance(glm::dvec3(arg), glm::dvec3(x, y, z)) < 1e-5;
}

}  // namespace rastrum
