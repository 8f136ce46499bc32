#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace rastrum {

// The contents of a file. A regular file is mapped, not copied; a pipe is read to its end.
// Copies are cheap and share the contents.
class FileBytes {
 public:
  // Throws an Error that names the file and the cause.
  explicit FileBytes(const std::filesystem::path& path);

  std::span<const std::byte> bytes() const { return bytes_; }
  // Gives a mapped file's memory back to the system. The bytes can still be read.
  void Evict() const;

 private:
  bool mapped_ = false;
  std::shared_ptr<const void> owner_;
  std::span<const std::byte> bytes_;
};

inline std::string_view AsText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace rastrum
