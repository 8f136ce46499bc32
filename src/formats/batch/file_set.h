#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

namespace rastrum {

// Whether `path` is `folder` or lies below it, going by their names.
inline bool IsWithin(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

// Files that exist, known by whatever name or link leads to them.
class FileSet {
 public:
  void Add(const std::filesystem::path& file) {
    if (struct stat status{}; stat(file.c_str(), &status) == 0) {
      files_.emplace(status.st_dev, status.st_ino);
    }
  }

  bool Contains(const std::filesystem::path& file) const {
    struct stat status {};
    return stat(file.c_str(), &status) == 0 && files_.contains({status.st_dev, status.st_ino});
  }

 private:
  std::set<std::pair<dev_t, ino_t>> files_;
};

}  // namespace rastrum
