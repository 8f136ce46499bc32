#include "formats/side_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <system_error>
#ifdef RASTRUM_HAS_UTF8PROC
#include <utf8proc.h>
#endif

#include "formats/ascii.h"
#include "formats/gltf/uri.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestPath = 4096;
constexpr int kMostTailParts = 8;

bool Exists(const fs::path& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

// The same for names that differ only in letter case, or in whether accents are composed.
std::string Folded(const std::string& name) {
#ifdef RASTRUM_HAS_UTF8PROC
  utf8proc_uint8_t* text = nullptr;
  utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(name.c_str()), 0, &text,
      static_cast<utf8proc_option_t>(UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> folded(text, std::free);
  if (folded) return reinterpret_cast<const char*>(folded.get());  // else the name is not UTF-8
#endif
  return ToLower(name);
}

}  // namespace

SideFileFinder::SideFileFinder(const fs::path& model_folder, const fs::path& asset_root) {
  std::error_code error;
  if (fs::path root = fs::canonical(model_folder, error); !error) roots_.push_back(std::move(root));
  if (asset_root.empty()) return;
  if (!fs::is_directory(asset_root, error)) {
    throw Error(fmt::format("the asset root {} is not a folder", Quoted(asset_root.string())));
  }
  roots_.push_back(fs::canonical(asset_root, error));
}

const fs::path* SideFileFinder::RootOf(const fs::path& path) const {
  for (const fs::path& root : roots_) {
    const auto rest = std::mismatch(root.begin(), root.end(), path.begin(), path.end()).first;
    if (!root.empty() && rest == root.end()) return &root;
  }
  return nullptr;
}

fs::path SideFileFinder::EntryInAnyCase(const fs::path& folder, const fs::path& name) {
  if (Exists(folder / name)) return folder / name;
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      const std::string found = entry->path().filename().string();
      // The order of a listing varies, so the choice among equals must not depend on it.
      std::string& kept = listing->second[Folded(found)];
      kept = std::max(kept, found);
    }
  }
  const auto entry = listing->second.find(Folded(name.string()));
  return entry == listing->second.end() ? fs::path() : folder / entry->second;
}

std::optional<fs::path> SideFileFinder::Resolve(const fs::path& path) {
  std::error_code error;
  const fs::path wanted = fs::weakly_canonical(path, error);
  if (error) return fs::path();
  const fs::path* root = RootOf(wanted);
  if (root == nullptr) return std::nullopt;

  fs::path found = *root;
  for (const fs::path& name : wanted.lexically_relative(*root)) {
    found = fs::canonical(EntryInAnyCase(found, name), error);
    if (error) return fs::path();
    if (RootOf(found) == nullptr) return std::nullopt;
  }
  return fs::is_regular_file(found, error) ? found : fs::path();
}

SideFileFinder::Result SideFileFinder::Find(std::string_view reference, const fs::path& folder) {
  if (roots_.empty()) {
    return {.problem = "cannot be found: the model has no folder (--asset-root gives it one)"};
  }
  if (reference.size() > kLongestPath || reference.find('\0') != std::string_view::npos) {
    return {.problem = "is not a file name"};
  }
  Result result = FindAsWritten(reference, folder);
  if (!result.path.empty()) return result;
  const bool quoted = reference.size() > 2 && reference.front() == reference.back() &&
                      (reference.front() == '"' || reference.front() == '\'');
  const std::string plain =
      gltf::PercentDecode(quoted ? reference.substr(1, reference.size() - 2) : reference);
  if (plain == reference || plain.find('\0') != std::string::npos) return result;
  return FindAsWritten(plain, folder);
}

SideFileFinder::Result SideFileFinder::FindAsWritten(std::string_view reference,
                                                     const fs::path& folder) {
  std::string name(reference);
  std::replace(name.begin(), name.end(), '\\', '/');
  if (Matches(name.substr(0, 7), "file://")) name.erase(0, 7);
  const size_t scheme_end = name.find("://");
  const bool is_url = scheme_end != std::string::npos && scheme_end > 1;  // not a drive letter

  // The path as written.
  const fs::path& start = folder.empty() ? roots_.front() : folder;
  const std::optional<fs::path> direct = Resolve(start / name);
  if (direct && !direct->empty()) return {.path = *direct};

  // Its ends, longest first.
  std::vector<fs::path> guesses;
  size_t cut = name.size();
  for (int parts = 0; parts < kMostTailParts && cut != 0 && cut != std::string::npos; ++parts) {
    cut = name.rfind('/', cut - 1);
    guesses.insert(guesses.begin(), name.substr(cut + 1));
  }
  for (const char* usual : {"textures", "texture", "tex", "images", "maps"}) {
    guesses.push_back(usual / fs::path(name).filename());
  }
  for (const fs::path& guess : guesses) {
    for (const fs::path& base : {start, roots_.front(), roots_.back()}) {
      const std::optional<fs::path> found = Resolve(base / guess);
      if (found && !found->empty()) return {.path = *found};
    }
  }

  if (is_url) return {.problem = "is a network address, and nothing is fetched from a network"};
  if (direct) return {.problem = "was not found"};
  return {.problem = "is outside the model's folder and the asset root (--asset-root widens it)"};
}

}  // namespace rastrum
