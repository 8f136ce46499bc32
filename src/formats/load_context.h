// What every model reader is given: the file, a way to fail or warn, the limits, side files and
// textures. A reader is `Scene ReadXxx(LoadContext&)` with a row in the table in load.cpp.
//
// The const members may be called from any thread, and the others only from the loading thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/file_bytes.h"
#include "formats/side_files.h"
#include "rastrum/model_io.h"

namespace rastrum {

// A side file, or a file inside the model. The bytes of a side file last as long as the context,
// and the same file always has the same bytes.
struct NamedBytes {
  std::span<const std::byte> bytes{};
  std::string name{};  // for messages; a side file's is its path
};

struct TextureSource {
  NamedBytes file{};  // an encoded image; one with neither bytes nor a name gives no texture
  Encoding encoding = Encoding::kSrgb;
};

class LoadContext {
 public:
  // `folder` is empty for a model in memory. `bytes` and `options` must outlive the context.
  LoadContext(std::span<const std::byte> bytes, std::string name,
              const std::filesystem::path& folder, const LoadOptions& options);
  LoadContext(const FileBytes& source, const std::filesystem::path& path,
              const LoadOptions& options);

  std::span<const std::byte> bytes() const { return file_.bytes; }
  const std::string& name() const { return file_.name; }
  const NamedBytes& file() const { return file_; }
  const LoadOptions& options() const { return options_; }
  // The extension that chose the reader.
  std::string_view format() const { return format_; }
  void set_format(std::string_view format) { format_ = format; }
  // The file without its UTF-8 byte-order mark. Fails if it is UTF-16 or UTF-32.
  std::string_view Text() const { return TextOf(file_); }
  static std::string_view TextOf(const NamedBytes& file);
  // Says that the file has been parsed, so that the mesh can be built in the memory it took.
  void DoneWithFile() const {
    if (source_ != nullptr) source_->Evict();
  }

  // Each throws an Error that starts with the file's name. Put text from the file in Quoted().
  [[noreturn]] void Fail(std::string_view cause) const;
  [[noreturn]] void FailAtLine(size_t line, std::string_view cause) const;
  [[noreturn]] void FailAtOffset(size_t offset, std::string_view cause) const;
  // Passes "name: message" on, once however often it is said.
  void Warn(std::string_view message);

  // Each fails if `total` is past its limit. load.cpp checks the finished scene too, and refuses an
  // empty one; readers call these to refuse before they do the work.
  void CheckPrimitives(uint64_t total) const;
  void CheckObjects(uint64_t total) const;
  void CheckUnpackedBytes(uint64_t total) const;
  void CheckNesting(uint64_t total) const;

  // `kind` is a noun for messages, such as "texture". `reference` is a path, already free of
  // percent-encoding, from `folder` or else from the model's folder.
  NamedBytes RequireSideFile(std::string_view kind, std::string_view reference);
  // Warns and gives nothing, where RequireSideFile fails.
  std::optional<NamedBytes> OptionalSideFile(std::string_view kind, std::string_view reference,
                                             const std::filesystem::path& folder = {});
  SideFileFinder& side_files() { return finder_; }

  // One texture for each source, decoded in parallel; sources with the same bytes are decoded and
  // counted once. Fails before decoding if the pixels of all calls together pass the limit. An
  // image that cannot be decoded is a warning and an empty Texture, as all are with geometry_only.
  std::vector<Texture> LoadTextures(std::span<const TextureSource> sources);
  // Counts pixels that a reader makes itself against the same limit.
  void AddTexturePixels(uint64_t pixels);

 private:
  void CheckLimit(uint64_t total, uint64_t limit, std::string_view what,
                  std::string_view option) const;
  NamedBytes ReadSideFile(std::string_view kind, std::string_view reference,
                          const std::filesystem::path& folder);

  NamedBytes file_;
  const FileBytes* source_ = nullptr;
  const LoadOptions& options_;
  std::string_view format_;
  SideFileFinder finder_;
  std::map<std::filesystem::path, FileBytes> side_files_;
  std::set<std::string> warnings_;
  uint64_t texture_pixels_ = 0;
};

}  // namespace rastrum
