// Finds the files that a model names, without ever leaving the folders that it may read.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rastrum {

class SideFileFinder {
 public:
  struct Result {
    std::filesystem::path path{};  // a regular file, links resolved; empty if there is none
    std::string problem{};         // why there is none, to follow the file's name in a sentence
  };

  // Either may be empty. References start from `model_folder`, or else from `asset_root`.
  SideFileFinder(const std::filesystem::path& model_folder,
                 const std::filesystem::path& asset_root);

  // `reference` starts from `folder` if that is given. Backslashes, the wrong letter case and
  // either Unicode form are accepted. If the path leads nowhere, as another machine's does, ever
  // shorter ends of it are tried, and then its last part in a folder named "textures".
  Result Find(std::string_view reference, const std::filesystem::path& folder = {});

 private:
  Result FindAsWritten(std::string_view reference, const std::filesystem::path& folder);
  const std::filesystem::path* RootOf(const std::filesystem::path& path) const;
  // Unset if `path` is outside the roots, and empty if it is inside but is no regular file.
  std::optional<std::filesystem::path> Resolve(const std::filesystem::path& path);
  std::filesystem::path EntryInAnyCase(const std::filesystem::path& folder,
                                       const std::filesystem::path& name);

  std::vector<std::filesystem::path> roots_;
  // For each folder listed so far, its entries by their folded names.
  std::map<std::filesystem::path, std::map<std::string, std::string>> listings_;
};

}  // namespace rastrum
