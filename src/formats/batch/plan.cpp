// From files and folders to a list of models, each with an output of its own.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <system_error>

#include "formats/ascii.h"
#include "formats/batch/file_set.h"
#include "rastrum/batch.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;

fs::path Normal(const fs::path& path) { return (fs::current_path() / path).lexically_normal(); }

fs::path CommonFolder(const std::vector<fs::path>& files) {
  fs::path common = files.empty() ? fs::path() : Normal(files.front()).parent_path();
  for (const fs::path& file : files) {
    const fs::path folder = Normal(file).parent_path();
    while (!IsWithin(folder, common)) common = common.parent_path();
  }
  return common;
}

class Planner {
 public:
  explicit Planner(const Output& output) : output_(output) {}

  void Add(const fs::path& input, fs::path below_root, std::string problem = "") {
    BatchItem item{input, output_, std::move(problem)};
    item.output.fields["{ext}"] = below_root.extension().string().erase(0, 1);
    // Without its extension, "...obj" would name the folder above.
    if (below_root.stem() != "." && below_root.stem() != "..") below_root.replace_extension();
    item.output.fields["{name}"] = below_root.filename().string();
    item.output.fields["{path}"] = below_root.string();
    if (!item.problem.empty() || Claim(item)) items_.push_back(std::move(item));
  }

  // Links to folders are not followed, as they may lead in circles.
  void Walk(const fs::path& folder, const fs::path& below_root) {
    std::vector<fs::directory_entry> entries;
    try {
      entries.assign(fs::directory_iterator(folder), {});
    } catch (const fs::filesystem_error& error) {
      return Add(folder, below_root, "cannot read the folder: " + error.code().message());
    }
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const fs::path name = entry.path().filename();
      std::error_code ignored;
      if (entry.is_directory(ignored)) {
        if (!entry.is_symlink(ignored)) Walk(entry, below_root / name);
      } else if (IsModel(name)) {
        // Reading a pipe might never end.
        Add(entry, below_root / name, entry.is_other(ignored) ? "is not a regular file" : "");
      }
    }
  }

  std::vector<BatchItem> Finish() && {
    FileSet inputs;
    for (const fs::path& file : output_.inputs) inputs.Add(file);
    for (const BatchItem& item : items_) inputs.Add(item.input);
    for (const auto& [file, index] : claims_) {
      if (!inputs.Contains(file)) continue;
      throw Error(
          fmt::format("output '{}': is one of the inputs", OutputName(items_[index].output)));
    }
    return std::move(items_);
  }

 private:
  // macOS keeps a file's attributes beside it, under its name with "._" in front.
  bool IsModel(const fs::path& name) const {
    const std::string extension = name.extension().string().erase(0, 1);
    return !name.native().starts_with("._") &&
           std::ranges::any_of(formats_, [&](auto& format) { return Matches(extension, format); });
  }

  // False if the same input has been listed already.
  bool Claim(const BatchItem& item) {
    const std::string name = OutputName(item.output);
    std::error_code error;
    const fs::path file = fs::weakly_canonical(Normal(name), error);
    const auto [claim, is_new] =
        claims_.emplace((error ? Normal(name) : file).string(), items_.size());
    if (is_new) return true;
    const fs::path& other = items_[claim->second].input;
    if (Normal(other) == Normal(item.input)) return false;
    throw Error(fmt::format("{} and {} would both be written to {}; {}", other.string(),
                            item.input.string(), name, Advice(other, item.input)));
  }

  const char* Advice(const fs::path& one, const fs::path& other) const {
    if (output_.name.find("{path}") == std::string::npos) return "put {path} in the output's name";
    if (one.extension() != other.extension()) return "write {path}.{ext} in the output's name";
    return "name the folder that holds both";
  }

  const Output& output_;
  const std::vector<std::string> formats_ = ModelFormats();
  std::vector<BatchItem> items_;
  std::map<std::string, size_t> claims_;  // the item that writes each file
};

}  // namespace

std::vector<BatchItem> PlanBatch(const std::vector<fs::path>& inputs, const Output& output) {
  CheckOutput({.name = "-", .format = output.format});
  if (output.name == "-") throw Error("output '-': a batch writes files");
  if (output.format.empty()) CheckOutput({.name = fs::path(output.name).filename().string()});

  Planner planner(output);
  std::vector<fs::path> files;
  for (const fs::path& input : inputs) {
    if (std::error_code ignored; fs::is_directory(input, ignored)) {
      planner.Walk(input, "");
    } else {
      files.push_back(input);
    }
  }
  const fs::path root = CommonFolder(files);
  for (const fs::path& file : files) planner.Add(file, Normal(file).lexically_relative(root));

  std::vector<BatchItem> items = std::move(planner).Finish();
  if (items.empty()) {
    throw Error(inputs.size() == 1 ? inputs.front().string() + ": the folder holds no models"
                                   : "the inputs hold no models");
  }
  return items;
}

}  // namespace rastrum
