// Checked access to a JSON document. A value of the wrong type fails with its place in the
// document, such as "nodes[3].mesh". simdjson's large header stays in json.cpp.
#pragma once

#include <array>
#include <cstdint>
#include <glm/fwd.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/load_context.h"

namespace rastrum::gltf {

// A value, or the absence of one; null counts as absent. Copies are cheap and last as long as the
// document. Each getter without a fallback fails if the value is absent.
class Json {
 public:
  explicit operator bool() const { return missing_key_ == nullptr; }
  // `key` must outlive the result.
  Json operator[](const char* key) const;

  // None if the value is absent.
  std::vector<Json> Items() const;

  std::string_view String() const;
  // A number, as scripts write for a name, gives the fallback too.
  std::string_view String(std::string_view fallback) const;
  bool Bool(bool fallback) const;
  double Number() const;
  double Number(double fallback) const { return *this ? Number() : fallback; }
  float Float(float fallback) const { return static_cast<float>(Number(fallback)); }
  // A whole number from 0 to 2^48, so that sums and small multiples cannot overflow.
  size_t Size() const;
  size_t Size(size_t fallback) const { return *this ? Size() : fallback; }
  // An index into an array of `count` things.
  size_t Index(size_t count) const;
  std::optional<size_t> OptionalIndex(size_t count) const {
    return *this ? std::optional(Index(count)) : std::nullopt;
  }
  // The position of a string among `names`.
  size_t Choice(std::initializer_list<std::string_view> names) const;
  // Fills `numbers` from an array of as many, or leaves them if the value is absent.
  void ReadNumbers(std::span<double> numbers) const;
  template <int Length, class T>
  glm::vec<Length, T> Vector(glm::vec<Length, T> fallback) const {
    glm::vec<Length, double> numbers(fallback);
    ReadNumbers({&numbers.x, Length});
    return numbers;
  }

  [[noreturn]] void Fail(std::string_view cause) const;

 private:
  friend class JsonDocument;
  struct Parsed;
  using Handle = std::array<uintptr_t, 2>;  // the bits of a simdjson element

  Json(const Parsed* parsed, Handle handle, const char* missing_key = nullptr)
      : parsed_(parsed), handle_(handle), missing_key_(missing_key) {}
  template <class T>
  T As(const char* expected) const;

  const Parsed* parsed_;
  Handle handle_;  // of the nearest value that is there
  const char* missing_key_;
};

class JsonDocument {
 public:
  // Fails with the line of a syntax error.
  JsonDocument(std::string_view text, const LoadContext& context);

  Json root() const;

 private:
  std::shared_ptr<Json::Parsed> parsed_;
};

}  // namespace rastrum::gltf
